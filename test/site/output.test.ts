import { extname } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { folderOf, skillMd } from "../support/files.ts";
import { plantedToken } from "../support/secrets.ts";
import { HIDDEN_WORD, harbour, hostedBuild } from "./fixture.ts";

const source = harbour();

describe.each([
  ["with its URL", true],
  ["with no URL", false],
])("a site built %s", async (_, knowsUrl) => {
  const site = await hostedBuild(source, { knowsUrl });
  afterAll(site.close);

  test("has no broken link, to a file or within one", () => {
    // With no URL, the 404 page can only assume that the site is at a root.
    const pages = site.paths.filter((path) => path.endsWith(knowsUrl ? ".html" : "index.html"));
    const links = pages.flatMap((page) =>
      [...site.read(page).matchAll(/<(?:a|link|script|img|form) [^>]*?(?:href|src|action)="([^"]*)"/g)]
        .map(([, href]) => ({ page, url: new URL(href, site.url + page) }))
        .filter(({ url }) => url.origin === new URL(site.url).origin),
    );
    const paths = new Set(site.paths);
    const broken = links.filter(({ url }) => {
      const path = (url.origin + url.pathname).replace(/\/$/, "/index.html").replace(site.url, "");
      if (!paths.has(path)) return true;
      return url.hash && !site.read(path).includes(` id="${decodeURIComponent(url.hash.slice(1))}"`);
    });
    expect(links.length).toBeGreaterThan(1000);
    expect(broken.map(({ page, url }) => `${page}: ${url}`)).toEqual([]);
  });

  test("holds no file of a skill's under a name that a browser would run", () => {
    const others = site.paths.filter(
      (path) => !/^(assets|pagefind|schema|search)\/|^files\/\w+\.(bin|zip)$|(^|\/)index\.(html|json)$/.test(path),
    );
    const expected = [".nojekyll", ".skillquay-build", "404.html", "llms.txt", "manifest.json", "marketplace.json"];
    const tool = ["skillquay.mcpb", "skillquay.tgz"];
    expect(others.sort()).toEqual([...expected, ...(knowsUrl ? ["sitemap.xml"] : []), ...tool]);
    expect(site.paths.filter((path) => path.endsWith(".svg")).map(site.read)).toEqual([
      expect.not.stringContaining("script"),
    ]);
  });

  test("explains what is unavailable, and shows nothing of it", () => {
    expect(site.code).toBe(1);
    expect(site.read("skills/leaky/index.html")).toContain("withheld");
    expect(site.read("skills/sextant/index.html")).toContain("removed");
    expect(site.read("skills/tides/-/versions/0.9/index.html")).toContain("It misread the tables.");
    expect(site.read("skills/tides/index.html")).toContain("tides@0.9 was withdrawn: It misread the tables.");
    // Pagefind's index holds words without their endings.
    const holding = (word) => site.paths.filter((path) => site.read(path).includes(word.slice(0, -1)));
    expect(holding(HIDDEN_WORD)).toEqual([]);
    // The same look finds a published word in the compressed files too.
    expect(holding("bowline").map(extname)).toEqual(expect.arrayContaining([".zip", ".pf_fragment", ".pf_index"]));
  });

  test("gives a skill its own page even when its id continues another's", () => {
    expect(site.read("skills/billing/index.html")).toContain("Do the billing chore.");
    expect(site.read("skills/billing/deploy/index.html")).toContain("Deploy billing.");
  });

  if (knowsUrl) {
    test("lists present skills in the sitemap, and no past versions", () => {
      expect(site.read("sitemap.xml")).toContain(`<loc>${site.url}skills/tides/</loc>`);
      expect(site.read("sitemap.xml")).not.toContain("/-/");
    });
  }
});

test("a bare catalog has complete pages, and snippets take Skillquay from the config's package", async () => {
  const site = await hostedBuild(
    folderOf({ "tides/SKILL.md": skillMd("tides"), "skillquay.yaml": "package: https://example.com/x&y.tgz" }),
  );
  expect(site.code).toBe(0);
  for (const page of site.paths.filter((path) => path.endsWith(".html"))) {
    expect(site.read(page), page).not.toMatch(/undefined|NaN|\[object|>false<|npx skillquay/);
  }
  expect(site.read("skills/tides/index.html")).toContain(
    "npx --yes --allow-git=all --allow-remote=all &#39;--package=https://example.com/x&amp;y.tgz&#39; skillquay install tides",
  );
  await site.close();
});

test.each([
  ["whose every skill is withheld", { body: plantedToken() }, 1],
  [
    "with half of a surrogate pair in each field",
    { description: '"\\ud83c"', extra: 'metadata: { version: "\\ud83c", tags: "\\ud83c" }' },
    0,
  ],
])("a catalog %s still has a site", async (_, parts, code) => {
  const config = "repository: https://example.com/acme/skills.git";
  const site = await hostedBuild(folderOf({ "tides/SKILL.md": skillMd("tides", parts), "skillquay.yaml": config }));
  expect(site.code).toBe(code);
  expect(site.paths).toEqual(expect.arrayContaining(["index.html", "skills/tides/index.html"]));
  await site.close();
});
