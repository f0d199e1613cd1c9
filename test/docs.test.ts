import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";

const pages = [...readdirSync("."), ...readdirSync("docs").map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith(".md"),
);

const proseOf = (page) => readFileSync(page, "utf8").replace(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them. */
function anchorsOf(page) {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("every link in %s leads to a file and a heading", (page) => {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, "code")
    .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)/g);
  const dead = Array.from(links).filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test("every source file that the architecture page names exists", () => {
  const paths = Array.from(proseOf("docs/architecture.md").matchAll(/`([a-z-]+\/[a-z/.-]+\.ts)`/g), ([, path]) => path);
  const folders = [".", "catalog", "catalog/lint/rules"];
  expect(paths.length).toBeGreaterThan(10);
  expect(paths.filter((path) => !folders.some((folder) => existsSync(join(folder, path))))).toEqual([]);
});

const manual = pages.filter((page) => page.startsWith("docs/"));

test("the manual's index links to every page", () => {
  const index = proseOf("docs/README.md");
  const unlisted = manual.filter((page) => !index.includes(`](${basename(page)})`));
  expect(unlisted).toEqual(["docs/README.md"]);
});

test("without the rule reference, the manual has at most 24,000 words", () => {
  const texts = manual.filter((page) => page !== "docs/rules.md").map((page) => readFileSync(page, "utf8"));
  expect(texts.join("\n").match(/\S+/g).length).toBeLessThanOrEqual(24_000);
});
