import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { lacksBrowser, launchBrowser } from "../support/browser.ts";
import { skillquay } from "../support/cli.ts";
import { folderOf, skillMd, tempFolder } from "../support/files.ts";
import { HIDDEN_WORD, harbour, hostedBuild, MARKUP, ODD_VERSION } from "./fixture.ts";

const poll = (read) => expect.poll(read, { timeout: 30_000 });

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

const [browser, site] = lacksBrowser ? [] : await Promise.all([launchBrowser(), hostedBuild(harbour())]);

describe.skipIf(lacksBrowser)("the site in Chromium, on a sub-path", () => {
  afterAll(() => Promise.all([browser.close(), site.close()]));

  /** A new visitor. An error, a breach of the policy or a request to another origin fails the test. */
  async function visit(path, options = {}) {
    const url = new URL(path, site.url);
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    const problems = [];
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("weberror", (error) => problems.push(error.error().message));
    context.on("request", (request) => new URL(request.url()).origin === url.origin || problems.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(problems).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url.href);
    return page;
  }

  const hits = (page) => page.locator("#results li > a").allTextContents();
  const pathOf = (start) => site.paths.find((path) => path.startsWith(start));

  async function copied(page, name) {
    const button = page.getByRole("button", { name });
    await button.click();
    await page.getByRole("status").getByText("Copied").waitFor({ state: "attached" });
    return page.evaluate(() => navigator.clipboard.readText());
  }

  test("search finds a name, a sentence, a word's start, a passing word and a Chinese one, as typed", async () => {
    const page = await visit("");
    await page.keyboard.press("/");
    await page.keyboard.type("tides");
    await poll(() => hits(page)).toEqual(["tides", "knots"]);
    expect(page.url()).toBe(`${site.url}?q=tides`);
    expect(await page.locator("#results mark").allTextContents()).toEqual(["tide", "tides"]);
    await page.getByRole("searchbox").fill("bowline");
    await poll(() => hits(page)).toEqual(["knots", "translate"]);
    for (const [query, id] of [
      ["40613", "translate"],
      ["how do I make a slide deck for my boss", "slides"],
      ["bowli", "knots"],
      ["翻译", "translate"],
      ["Drill 7", "drill-7"],
      ["tide-tables", "tides"],
      ["ops/deploy", "ops/deploy"],
    ]) {
      await page.getByRole("searchbox").fill(query);
      await poll(async () => (await hits(page))[0]).toBe(id);
    }
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${site.url}skills/ops/deploy/`);
    await page.goBack();
    await poll(async () => (await hits(page))[0]).toBe("ops/deploy");
  });

  test("the small box searches in place, and more results follow on request", async () => {
    const page = await visit("skills/tides/");
    await page.getByRole("searchbox").fill("drill");
    await poll(() => hits(page)).toHaveLength(15);
    await page.getByRole("button", { name: "Show more" }).click();
    await poll(async () => new Set(await hits(page)).size).toBe(30);
    await page.getByRole("searchbox").fill("");
    await page.getByRole("heading", { name: "Heights" }).waitFor();
  });

  test("filters narrow a search, stand alone, and live in the URL", async () => {
    const page = await visit("?q=tides&tag=rope");
    await poll(() => hits(page)).toEqual(["knots"]);
    for (const [state, ids] of [
      ["category=sea", ["knots", "tides"]],
      ["source=vendor", ["vendor/anchor"]],
      [new URLSearchParams({ author: MARKUP }), ["markup"]],
    ]) {
      await page.goto(`${site.url}?${state}`);
      await poll(() => hits(page)).toEqual(ids);
    }
    await page.getByLabel("Filter by author").selectOption("Harbour");
    await poll(() => hits(page)).toEqual(["tides"]);
    expect(page.url()).toBe(`${site.url}?author=Harbour`);
  });

  test.each([HIDDEN_WORD, "axolotl & newt"])("a miss for %s offers to request the skill", async (query) => {
    const page = await visit(`404.html?q=${encodeURIComponent(query)}`);
    const request = new URL(await page.getByRole("link", { name: "Request a skill" }).getAttribute("href"));
    expect(request.pathname).toBe("/acme/skills/issues/new");
    expect(request.searchParams.get("title")).toBe(`Skill request: ${query}`);
  });

  test("the 404 page searches for the skill that was meant", async () => {
    const page = await visit("");
    await page.route("**/skills/deploy/", (route) =>
      route.fulfill({ contentType: "text/html", body: site.read("404.html") }),
    );
    await page.goto(`${site.url}skills/deploy/`);
    await poll(async () => (await hits(page)).sort()).toEqual(["billing/deploy", "ops/deploy"]);
  });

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

  test("install commands are copied, and the choice is remembered", async () => {
    const page = await visit("skills/tides/");
    await page.getByLabel("Agent").selectOption("copilot");
    expect(await copied(page, "Copy the Skillquay command")).toBe(
      `skillquay install tides --from ${site.url}manifest.json --agent copilot`,
    );
    await page.getByLabel("skills installer", { exact: true }).check();
    await page.goto(`${site.url}skills/knots/`);
    expect(await copied(page, "Copy the skills installer command")).toBe(
      `npx skills add ${site.url}skills/knots/ --agent github-copilot`,
    );
  });

  test("saved skills are installed by one command, which works", async () => {
    const page = await visit("");
    for (const id of ["knots", "slides", "vendor/anchor"]) {
      await page.goto(`${site.url}skills/${id}/`);
      await page.getByRole("button", { name: "Save" }).click();
    }
    await page.getByRole("link", { name: "Saved" }).click();
    await page.getByRole("button", { name: "Remove slides" }).click();
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Remove knots");
    const command = await copied(page, "Copy the Skillquay command");
    expect(command).toBe(`skillquay install knots vendor/anchor --from ${site.url}manifest.json --agent claude`);
    expect(await skillquay(command.split(" ").slice(1), { cwd: tempFolder() })).toMatchObject({ code: 0 });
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

  test("without JavaScript every skill can be reached and read", async () => {
    const page = await visit("", { javaScriptEnabled: false });
    await page.getByRole("link", { name: "Browse", exact: true }).click();
    await page.getByRole("link", { name: "Next" }).click();
    await page.getByRole("link", { name: "tides", exact: true }).click();
    await page.getByLabel("Claude plugin", { exact: true }).check();
    expect(await page.locator(".install code:visible").textContent()).toContain("claude plugin install tides@");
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

  test("every kind of page meets WCAG 2.2 AA and fits its window, light at 1,280 px and dark at 375", async () => {
    const page = await visit("skills/knots/");
    await page.getByRole("button", { name: "Save" }).click();
    await page.addInitScript({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
    const files = ["references", "scripts", "dot", "table"].map((name) => pathOf(`skills/tides/-/files/${name}`));
    const others = `?q=tides ?q=axolotl skills/-/page/2/ packs/sailing/ popular/ connect/ publish/ saved/ 404.html
      unavailable/ skills/tides/ skills/markup/ skills/tides/-/versions/1.0/ skills/tides/-/versions/1.0/changes/`;
    for (const path of ["", ...files, ...others.split(/\s+/)]) {
      await page.goto(site.url + path);
      if (path.startsWith("?")) await page.locator("#results").waitFor();
      for (const [colorScheme, width] of Object.entries({ light: 1280, dark: 375 })) {
        await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ width, height: 800 })]);
        const { violations, scrollWidth } = await page.evaluate(audit);
        expect.soft(violations, `${path}, ${colorScheme}`).toEqual([]);
        expect.soft(scrollWidth, path).toBeLessThanOrEqual(width);
      }
    }
  });

  test("a site built with no URL searches, and fills in its own address", async () => {
    const bare = await hostedBuild(folderOf({ "tides/SKILL.md": skillMd("tides") }), { knowsUrl: false });
    onTestFinished(bare.close);
    const page = await visit(`${bare.url}connect/`);
    expect(JSON.parse(await copied(page, "Copy the Cursor snippet"))).toEqual({
      mcpServers: { skills: { command: "skillquay", args: ["serve", `${bare.url}manifest.json`] } },
    });
    await page.getByRole("searchbox").fill("chore");
    await page.getByRole("link", { name: "tides" }).click();
    await page.waitForURL(`${bare.url}skills/tides/`);
  });
});
