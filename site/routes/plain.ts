import { NOT_FOUND } from "../paths.ts";
import type { Page } from "../render/page.ts";

/** The pages whose templates need nothing but the site. One with a `menu` label is linked from the masthead. */
export const plainPages: (Page & { menu?: string })[] = [
  { path: "", template: "home", isListed: true },
  { path: "connect/", template: "connect", isListed: true, menu: "Connect" },
  { path: "publish/", template: "publish", isListed: true, menu: "Publish" },
  { path: "saved/", template: "saved", menu: "Saved" },
  { path: NOT_FOUND, template: "not-found" },
];
