import { expect, test } from "vitest";
import { HIDDEN_WORD, MARKUP } from "../fixture.ts";
import { gotoMissing, hits, inBrowser, poll, site, visit } from "./visit.ts";

inBrowser("searching", () => {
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

  test("a skill's examples find it in any script, and its page shows three short ones as text", async () => {
    for (const query of ["investors", "幻灯片", "นำเสนอ"]) {
      const found = await visit(`?q=${query}`);
      await poll(() => hits(found)).toEqual(["slides"]);
    }
    const page = await visit("skills/slides/");
    expect(await page.getByRole("region", { name: "Things to ask" }).getByRole("listitem").allTextContents()).toEqual([
      "pitch for Thursday's investors",
      "<b>周报</b>做成幻灯片",
      "ทำสไลด์นำเสนอ",
    ]);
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

  test.each(["?tag=gone", "skills/?q=tides&tag=gone"])(
    "%s has no results, and its filter can be cleared",
    async (path) => {
      const page = await visit(path);
      await page.getByRole("heading", { name: "No skill matches" }).waitFor();
      expect(await page.textContent("#filtered span")).toBe("With tag “gone”.");
      await page.getByRole("button", { name: "Clear filters" }).click();
      await page.getByRole("searchbox").fill("tides");
      await poll(() => hits(page)).toEqual(["tides", "knots"]);
      expect(new URL(page.url()).search).toBe("?q=tides");
    },
  );

  test("focus and place are kept: in a filter, on Down after a new query, and on Back after Show more", async () => {
    const page = await visit("?q=tides");
    const focused = () => page.evaluate(() => document.activeElement.name || document.activeElement.textContent);
    await page.getByLabel("Filter by tag").press("/");
    expect(await focused()).toBe("tag");
    await poll(() => hits(page)).toContain("tides");
    await page.getByRole("searchbox").fill("slide");
    await page.keyboard.press("ArrowDown");
    await poll(focused).toBe("slides");
    await page.getByRole("searchbox").fill("drill");
    await page.getByRole("button", { name: "Show more" }).click();
    await poll(() => hits(page)).toHaveLength(30);
    const link = page.locator("#results li > a").nth(27);
    await link.scrollIntoViewIfNeeded();
    const [id, top] = [await link.textContent(), await page.evaluate(() => scrollY)];
    await link.click();
    await page.waitForURL(`**/${id}/`);
    await page.goBack();
    await poll(async () => [await focused(), await page.evaluate(() => scrollY)]).toEqual([id, top]);
    expect(await hits(page)).toHaveLength(30);
    await page.keyboard.press("ArrowUp");
    const above = await focused();
    await page.reload();
    await poll(focused).toBe(above);
  });

  test.each([HIDDEN_WORD, "axolotl & newt"])("a miss for %s offers to request the skill", async (query) => {
    const page = await visit(`404.html?q=${encodeURIComponent(query)}`);
    const request = new URL(await page.getByRole("link", { name: "Request a skill" }).getAttribute("href"));
    expect(request.pathname).toBe("/acme/skills/issues/new");
    expect(request.searchParams.get("title")).toBe(`Skill request: ${query}`);
  });

  test("the 404 page searches for the skill that was meant", async () => {
    const page = await visit("");
    await gotoMissing(page, "skills/deploy/");
    await poll(async () => (await hits(page)).sort()).toEqual(["billing/deploy", "ops/deploy"]);
  });

  test("a typo or the first letters find the skill, and the page says how it read them", async () => {
    const page = await visit("");
    for (const [query, id, correction] of [
      ["transate", "translate", "Read “transate” as “translate”."],
      ["tranelate", "translate", "Read “tranelate” as “translate”."],
      ["sldies", "slides", "Read “sldies” as “slides”."],
      ["knts", "knots", "Read “knts” as “knots”."],
      ["ops/depoy", "ops/deploy", "Read “ops/depoy” as “ops/deploy”."],
      ["tide-tabls", "tides", "Read “tide-tabls” as “tide-tables”."],
      ["trans", "translate", "Read “trans” as “translate”."],
      ["tie a bowlnie in a rope", "knots", "Read “bowlnie” as “bowline”."],
      ["slid", "slides", "Read “slid” as “slides”."],
      ["slides", "slides", ""],
      ["slidis", "slides", "Read “slidis” as “slides”."],
      ["dryll", "drill-0", "Read “dryll” as “drill”."],
      ["anchr", "vendor/anchor", "Read “anchr” as “anchor”."],
      ["hittchh", "knots", "Read “hittchh” as “hitch”."],
      ["hitched", "knots", ""],
      // Its stem, "bowl", is only the start of "bowline".
      ["bowling", undefined, ""],
      // An English word is no typo, whether of a name or of another word.
      ["glides", undefined, ""],
      ["tied", undefined, ""],
      ["ripe", undefined, ""],
      ["slices", undefined, ""],
    ]) {
      await page.getByRole("searchbox").fill(query);
      await poll(async () => [(await hits(page))[0], await page.textContent("#correction")]).toEqual([id, correction]);
    }
  });

  test.each(["pagefind.js", "pagefind-entry.json", ".pf_meta", ".pf_index", ".pf_fragment", "directory.json"])(
    "without %s, search says that it could not load, and works when the network is back",
    async (file) => {
      const page = await visit("", { failsRequests: true });
      const isBlocked = ({ pathname }) => pathname.endsWith(file);
      await page.route(isBlocked, (route) => route.abort());
      await page.getByRole("searchbox").fill("bowline");
      await page.getByRole("heading", { name: "Search could not load" }).waitFor();
      expect(await page.locator("#miss").isHidden()).toBe(true);
      await page.unroute(isBlocked);
      if (file === ".pf_index") await page.evaluate(() => dispatchEvent(new Event("online")));
      else await page.getByRole("button", { name: "Try again" }).click();
      await poll(() => hits(page)).toEqual(["knots", "translate"]);
    },
  );

  test("Show more gives every result once, after a failed request and a garbage collection too", async () => {
    const page = await visit("?q=drill", { failsRequests: true });
    await poll(() => hits(page)).toHaveLength(15);
    await page.route("**/*.pf_fragment", (route) => route.abort());
    await page.getByRole("button", { name: "Show more" }).click();
    await page.getByRole("heading", { name: "Search could not load" }).waitFor();
    await page.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    await poll(() => hits(page)).toHaveLength(30);
    await page.requestGC();
    await page.getByRole("button", { name: "Show more" }).evaluate((button) => [button.click(), button.click()]);
    const drills = Array.from({ length: 45 }, (_, index) => `drill-${index}`);
    await poll(async () => (await hits(page)).sort()).toEqual(drills.sort());
    expect(await page.locator("#more").isHidden()).toBe(true);
  });

  test("Back leads from a search to the page that it started on, and Forward to the search", async () => {
    const page = await visit("skills/tides/#files");
    for (const [query, id] of [
      ["slide", "slides"],
      ["bowline", "knots"],
    ]) {
      await page.getByRole("searchbox").fill(query);
      await poll(async () => (await hits(page))[0]).toBe(id);
    }
    await page.goBack();
    await page.getByRole("heading", { name: "Heights" }).waitFor();
    expect([page.url(), await page.getByRole("searchbox").inputValue()]).toEqual([
      `${site.url}skills/tides/#files`,
      "",
    ]);
    await page.goForward();
    await page.locator("#results").getByRole("link", { name: "knots" }).waitFor();
  });

  test.each([
    ["Topics", "sea", "topic=sea"],
    ["Packs", "sailing", "pack=sailing"],
  ])("%s are listed, and a search within one keeps to it", async (index, name, filter) => {
    const page = await visit("skills/");
    await page.getByRole("link", { name: index }).click();
    await page.getByRole("link", { name: new RegExp(`^${name}\\b`, "i") }).click();
    await page.getByRole("searchbox").fill("bowline");
    await poll(() => hits(page)).toEqual(["knots"]);
    expect(await page.getByRole("link", { name: "Search all skills" }).getAttribute("href")).toBe(
      `${site.url}?q=bowline`,
    );
    await page.keyboard.press("Enter");
    await poll(() => page.url().toLowerCase()).toBe(`${site.url}?q=bowline&${filter}`);
    await poll(() => hits(page)).toEqual(["knots"]);
  });

  test("a filter has one value for Ops and ops", async () => {
    const page = await visit("?category=OPS");
    await poll(() => hits(page)).toEqual(["billing/deploy", "ops/deploy"]);
    const options = await page.getByLabel("Filter by category").locator("option").allTextContents();
    expect(options.filter((option) => /^ops$/i.test(option))).toHaveLength(1);
  });
});
