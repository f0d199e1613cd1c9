import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inBrowser, site, visit } from "./visit.ts";

/** Runs in the page. */
async function audit() {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  // Its preload would fetch style sheets, and describing what passes takes longer than the checks.
  const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
  return {
    violations: violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    scrollWidth: document.documentElement.scrollWidth,
  };
}

const pathOf = (start) => site.paths.find((path) => path.startsWith(start));

inBrowser("every page", () => {
  test("without JavaScript every skill can be reached and read", async () => {
    const page = await visit("", { javaScriptEnabled: false });
    await page.getByRole("link", { name: "Browse", exact: true }).click();
    await page.getByRole("link", { name: "Next" }).click();
    await page.getByRole("link", { name: "tides", exact: true }).click();
    await page.getByLabel("skills installer", { exact: true }).check();
    expect(await page.locator(".install code:visible").textContent()).toContain("npx skills add");
    expect(await page.locator("button:visible").count()).toBe(0);
  });

  test("the theme can be switched, and stays", async () => {
    const page = await visit("");
    await page.getByRole("button", { name: "Dark theme" }).click();
    await page.reload();
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
  });

  test("a page loads at most 20 kB of gzipped JavaScript before the first search", async () => {
    site.requests.length = 0;
    const page = await visit("");
    await page.getByRole("searchbox").focus();
    await page.waitForLoadState("networkidle");
    const scripts = site.requests.filter((path) => path.endsWith(".js"));
    const sizes = scripts.map((path) => gzipSync(site.read(path.replace("/team/skills/", ""))).length);
    expect(sizes).toHaveLength(2);
    expect(sizes[0] + sizes[1]).toBeLessThanOrEqual(20_000);
  });

  test("every page is at most 6 kB of gzipped HTML", () => {
    const pages = site.paths.filter((path) => path.endsWith(".html"));
    const sizes = pages.map((path) => [path, gzipSync(site.read(path)).length]);
    expect(sizes.length).toBeGreaterThan(100);
    expect(sizes.filter(([, size]) => size > 6000)).toEqual([]);
  });

  test("every kind of page meets WCAG 2.2 AA and fits its window, light at 1,280 px and dark at 375", async () => {
    const page = await visit("skills/knots/");
    await page.getByRole("button", { name: "Save" }).click();
    await page.addInitScript({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
    const files = ["references", "scripts", "dot", "table"].map((name) => pathOf(`skills/tides/-/files/${name}`));
    const others = `?q=tdies ?q=axolotl skills/-/page/2/ packs/sailing/ popular/ connect/ publish/ saved/ 404.html
      topics/ packs/ skills/logbook/ skills/mast/ packs/rigging/
      skills/mast/-/versions/0.5/ unavailable/ skills/tide-tables/ skills/markup/ skills/tides/-/versions/1.0/ skills/tides/-/versions/1.0/changes/`;
    for (const path of ["", ...files, pathOf("shared/"), ...others.split(/\s+/)]) {
      await page.goto(site.url + path);
      if (path.includes("tide-tables")) await page.locator(".notice.floating").waitFor();
      if (path.startsWith("?")) await page.locator("#results").waitFor();
      for (const [colorScheme, width] of Object.entries({ light: 1280, dark: 375 })) {
        await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ width, height: 800 })]);
        const { violations, scrollWidth } = await page.evaluate(audit);
        expect.soft(violations, `${path}, ${colorScheme}`).toEqual([]);
        expect.soft(scrollWidth, path).toBeLessThanOrEqual(width);
      }
    }
  });
});
