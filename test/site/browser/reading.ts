import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { skillMd } from "../../support/files.ts";
import { MARKUP, ODD_VERSION } from "../fixture.ts";
import { copied, gotoMissing, inBrowser, poll, site, visit } from "./visit.ts";

inBrowser("reading a skill", () => {
  test("instructions keep their links, images and tags, and fetch nothing from elsewhere", async () => {
    const page = await visit("skills/tide-tables/");
    await page.waitForURL(`${site.url}skills/tides/`);
    const prose = page.locator(".prose");
    expect(await prose.textContent()).toContain("<HARD-GATE>Check the chart first.</HARD-GATE>");
    expect(await prose.locator(".t-keyword").first().textContent()).toBe("def");
    expect(await prose.locator(".dead-link").allTextContents()).toEqual(["nothing", "a trap"]);
    expect(await prose.getByRole("link", { name: "A badge" }).getAttribute("href")).toContain("example.com");
    await prose.getByAltText("A dot").scrollIntoViewIfNeeded();
    await poll(() => prose.locator("img").evaluateAll((all) => all.map((image) => image.naturalWidth))).toEqual([
      1, 30,
    ]);
    expect(await page.locator(".capabilities li").allTextContents()).toEqual(
      expect.arrayContaining(["scripts/height.py", "Read", "tides.example.org"]),
    );
    await prose.getByRole("link", { name: "the ports" }).click();
    await poll(() => page.locator(":target").textContent()).toBe("Deep water");
  });

  test("the Markdown can be read and copied as it was written", async () => {
    const page = await visit("skills/slides/");
    const written = skillMd("slides", { description: "Makes a slide deck from notes." });
    expect((await copied(page, "Copy Markdown")).replaceAll("\r", "")).toBe(written);
    await page.getByRole("button", { name: "Source" }).click();
    await poll(() => page.locator(".source:visible").textContent()).toBe(written);
  });

  test("past versions can be read, installed and compared", async () => {
    const page = await visit("skills/tides/");
    await page.getByRole("link", { name: "Changes from 1.0" }).click();
    await poll(() => page.locator("del mark").allTextContents()).toContain("morning");
    expect(await page.locator("ins").allTextContents()).toContain("Read the evening table before you cast off.");
    await page.getByRole("link", { name: "1.0", exact: true }).click();
    await page.getByText("This is a past version.").waitFor();
    await page.getByRole("link", { name: "old.txt" }).click();
    await page.getByText("Gone since.").waitFor();

    await page.goto(`${site.url}skills/markup/`);
    await page.getByRole("link", { name: ODD_VERSION, exact: true }).click();
    expect(await copied(page, "Copy the Skillquay command")).toContain(String.raw` 'markup@1.0 β/'\''x'\'' $(y)' `);
  });

  test("markup in any field stays text", async () => {
    const page = await visit("?q=markup");
    await poll(() => page.locator("#results li").first().textContent()).toContain(MARKUP);
    const pages = site.paths.filter((path) => /^(skills\/(markup|sextant)|packs|unavailable)\/.*html$/.test(path));
    expect(pages.length).toBeGreaterThan(8);
    for (const path of ["?q=markup", "skills/", ...pages]) {
      await page.goto(site.url + path);
      expect(await page.locator("#injected, body script, [href^='javascript:']").count(), path).toBe(0);
      expect(await page.title()).toContain(MARKUP);
    }
  });

  test("a past version shows its own licence, files, warnings, capabilities and zip", async () => {
    const page = await visit("skills/tides/-/versions/1.0/");
    expect(await page.locator(".facts").innerText()).toMatch(/Licence\s+Apache-2.0/);
    expect(await page.locator("#files li a").allTextContents()).toEqual(["SKILL.md", "old.sh", "old.txt"]);
    expect(await page.locator("#checks").innerText()).toMatch(/safety\/.* · .*old\.sh:1/);
    expect(await page.locator(".capabilities li").allTextContents()).toEqual(["Read", "old.sh", "old.example.org"]);
    expect(await page.locator(".compatibility").count()).toBe(0);
    const zip = await page.request.get(
      await page.getByRole("link", { name: "Download zip" }).evaluate(({ href }) => href),
    );
    expect(Object.keys(unzipSync(await zip.body()))).toEqual(["SKILL.md", "old.sh", "old.txt"]);
  });

  test("the present version has a lasting address, and says what it needs", async () => {
    const page = await visit("skills/tides/");
    await page.locator(".name").getByRole("link", { name: "2.0" }).click();
    await page.waitForURL(`${site.url}skills/tides/-/versions/2.0/`);
    const header = await page.locator(".opening").innerText();
    expect(header).toMatch(/Needs Python 3.12 and the network/i);
    expect(header).toContain("install tides@2.0");
    expect(header).not.toContain("past version");
  });

  test("what is gone says why, and a former id leads on to each file and version", async () => {
    const page = await visit("skills/compass/");
    await page.getByText("It pointed south.").waitFor();
    await gotoMissing(page, "skills/compass/-/files/notes/");
    await page.waitForURL(`${site.url}skills/compass/`);

    const file = site.paths.find((path) => path.startsWith("skills/tides/-/files/scripts")).replace("index.html", "");
    for (const path of [
      file,
      ...["1.0", "1.0/changes", "2.0", "0.9"].map((end) => `skills/tides/-/versions/${end}/`),
    ]) {
      await page.goto(site.url + path.replace("tides", "tide-tables"), { waitUntil: "commit" });
      await page.waitForURL(site.url + path);
    }
    await page.getByText("It misread the tables.").waitFor();
  });

  test("a reviewer sees what Markdown hides", async () => {
    const page = await visit("skills/logbook/");
    const text = await page.locator(".text").innerText();
    for (const place of ["definition", "title", "cell", "fence", "footnote", "field"]) {
      expect(text).toContain(`hidden-${place}`);
    }
  });

  test("footnotes, bold beside Chinese punctuation and links to headings read as on GitHub", async () => {
    const page = await visit("skills/logbook/");
    expect(await page.locator(".prose strong").allTextContents()).toEqual(["注意："]);
    for (const [link, target] of [
      ["[1]", "Quarterly."],
      ["Start", "🚀 Quick start"],
      ["Keys", "Press <kbd>Q</kbd>"],
    ]) {
      await page.locator(".prose").getByRole("link", { name: link, exact: true }).click();
      await poll(() => page.locator(":target").textContent()).toContain(target);
    }
  });

  test("only the changed words of a long paragraph are marked", async () => {
    const page = await visit("skills/logbook/-/versions/1/changes/");
    const marks = await page.locator("ins mark").allTextContents();
    expect(marks.filter((mark) => mark === "calm")).toHaveLength(80);
    expect(marks.join()).not.toContain("Entry");
  });
});
