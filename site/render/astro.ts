// The entry of Astro's build. The package holds the compiled pages, so users do not install Astro.
import { createApp } from "astro/app/entrypoint";
import type { PageLocals } from "./page.ts";

const app = createApp({ streaming: false });

export async function renderTemplate(locals: PageLocals): Promise<Uint8Array> {
  const response = await app.render(new Request(`http://site.invalid/${locals.page.template}`), { locals });
  if (!response.ok) throw new Error(`The page ${locals.page.path} could not be rendered.`);
  return new Uint8Array(await response.arrayBuffer());
}
