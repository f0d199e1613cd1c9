import { type LoopCache, type Unkeyed, unkeyed } from "../../catalog/cache/cached.ts";
import type { Targets } from "./links.ts";
import { type Rendered, renderMarkdown } from "./render.ts";

/** `renderMarkdown`, kept between builds for as long as each of the document's links leads to the same place. */
export async function cachedMarkdown(cache: LoopCache, source: string, targets: Targets): Promise<Rendered> {
  const { rendered } = await cache.get(
    renderWithLookups,
    { source, targets: unkeyed(targets) },
    {
      // A plain page may be the result of a time limit, which another run might not reach.
      isStorable: ({ rendered }) => !rendered.plain,
      isReusable: ({ lookups }) => lookups.every(([kind, path, answer]) => targets[kind](path) === answer),
    },
  );
  return rendered;
}

function renderWithLookups({ source, targets }: { source: string; targets: Unkeyed<Targets> }) {
  const lookups: [kind: keyof Targets, path: string, answer: string | undefined][] = [];
  const recording = (kind: keyof Targets) => (path: string) => {
    const answer = targets.value[kind](path);
    lookups.push([kind, path, answer]);
    return answer;
  };
  const recorded = { link: recording("link"), image: recording("image"), mention: recording("mention") };
  return { rendered: renderMarkdown(source, recorded), lookups };
}
