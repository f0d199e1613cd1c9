import { expect, test } from "vitest";
import { MARKUP } from "../fixture.ts";
import { gotoMissing, inBrowser, poll, site, visit } from "./visit.ts";

const follow = (page, name) => page.locator("main").getByRole("link", { name, exact: true }).first().click();

inBrowser("reviewing", () => {
  test("the changes between two versions include their shared files, and say what is new in what it can do", async () => {
    const page = await visit("skills/mast/-/versions/1.0/changes/");
    expect(await page.locator(".heading").innerText()).toContain("4 files changed");
    expect(await page.locator(".gains").innerText()).toMatch(/hosts\s+gauge.example.org/);
    const script = page.locator(".diff", { hasText: "tension.sh shared file" });
    expect(await script.locator("ins").allTextContents()).toEqual(["curl https://gauge.example.org"]);
    await script.getByRole("link").click();
    await page.locator(".listing").getByText("gauge.example.org").waitFor();
  });

  test("a plugin's page has each command, trigger, package and host, and its skill points there", async () => {
    const page = await visit("skills/mast/");
    expect(await page.locator(".capabilities").innerText()).toContain("runs 3 commands by itself");
    await page.locator(".capabilities").getByRole("link", { name: "rigging", exact: true }).click();
    await page.waitForURL(`${site.url}packs/rigging/`);
    expect(await page.locator(".capabilities li:visible").allTextContents()).toEqual([
      "PreToolUse (Bash): $CLAUDE_PLUGIN_ROOT/lib/check.sh",
      "PreToolUse (Bash): uvx knot-lint",
      `PreToolUse (Edit): ${MARKUP}`,
      "buoys: https://buoys.example.org/mcp?token=[secret]",
      "wind: npx wind@2 --api-key [secret]",
      "PyPI: knot-lint",
      "npm: wind@2",
      "lib/check.sh",
      "lib/report.sh",
      "commands/hoist.md",
      "buoys.example.org",
      "reports.example.org",
    ]);
    const source = await page.getByRole("link", { name: "lib/report.sh" }).getAttribute("href");
    expect(source).toMatch(/acme\/skills\/blob\/\w{40}\/skills\/rigging\/lib\/report.sh$/);
  });

  test("from a past version, unchanged files lead on to that version's files and images, with a notice", async () => {
    const page = await visit("skills/mast/-/versions/1.0/");
    const notice = page.getByText("This file is from a past version of mast, 1.0.");
    await follow(page, "the guide");
    await notice.waitFor();
    await poll(() => page.getByAltText("The plan").evaluate((image) => image.naturalWidth)).toBe(30);
    await follow(page, "The height");
    await page.getByText("Nine metres.").waitFor();

    await follow(page, "1.0");
    await follow(page, "the notes");
    await page.getByText("For all of the rigging.").waitFor();
    await notice.waitFor();
    await follow(page, "the script");
    await poll(() => page.locator(".listing code").textContent()).toBe("echo taut");
  });

  test("a former address leads to the same heading, and the page says what the skill was called", async () => {
    const page = await visit("skills/tide-tables/#md-heights");
    await page.waitForURL(`${site.url}skills/tides/#md-heights`);
    const notice = page.locator(".notice", { hasText: "tide-tables is now called tides." });
    for (const element of [notice, page.locator("#md-heights")]) {
      await poll(() => element.evaluate((it) => it.getBoundingClientRect().bottom <= innerHeight)).toBe(true);
    }
    await page.reload();
    expect(await notice.count()).toBe(0);

    const plain = await visit("skills/tide-tables/", { javaScriptEnabled: false });
    await plain.waitForURL(`${site.url}skills/tides/`);
    expect(await plain.locator(".facts").innerText()).toMatch(/Formerly\s+tide-tables/);
  });

  test("a withdrawn newest release is told of at the top, and an older one only under Versions", async () => {
    const page = await visit("skills/logbook/");
    expect(await page.locator(".heading .notice").innerText()).toContain("logbook@gale was withdrawn: It got wet.");
    await page.goto(`${site.url}skills/mast/`);
    expect(await page.locator(".heading .notice").count()).toBe(0);
    expect(await page.locator("#versions .notice").allInnerTexts()).toEqual([
      "mast@<1 was withdrawn: It snapped. The same goes for 0.6 and 0.5.",
    ]);
  });

  test("a withdrawn release and its changes give the reason once, and lead on", async () => {
    const page = await visit("");
    const expectReason = async (reason, onward) => {
      await page.locator("main").getByRole("link", { name: onward }).waitFor();
      expect((await page.innerText("main")).split(reason), page.url()).toHaveLength(2);
    };
    for (const end of ["0.5/", "0.5/changes/", "0.5/changes/0.6/", "0.6/changes/1.0/"]) {
      await page.goto(`${site.url}skills/mast/-/versions/${end}`);
      await expectReason("It snapped.", "Go to the current version, 2.0");
    }
    for (const end of ["2/changes/", "2/changes/gale/"]) {
      await page.goto(`${site.url}skills/logbook/-/versions/${end}`);
      await expectReason("It got wet.", "Go to the current version, 2");
    }
    await gotoMissing(page, "skills/logbook/-/versions/1/changes/gale/");
    await expectReason("It got wet.", "Go to the current version, 2");
    await page.goto(`${site.url}skills/compass/-/versions/1/changes/`);
    await expectReason("It pointed south.", "Browse all skills");
    await page.goto(`${site.url}unavailable/`);
    const row = page.locator(".unavailable li", { hasText: /^\s*mast@/ });
    expect(await row.innerText()).toMatch(/^mast@<1, 0.6, 0.5\s+It snapped. Go to the current version of mast/);
  });

  test("the scripts that a skill brings, and the files of its findings, are links", async () => {
    const page = await visit("skills/mast/");
    await page.locator(".capabilities").getByRole("link", { name: "scripts/tension.sh" }).click();
    await page.locator(".listing").getByText("gauge.example.org").waitFor();
    await page.goto(`${site.url}skills/tides/-/versions/1.0/`);
    await page.locator("#checks").getByRole("link", { name: "old.sh:1" }).first().click();
    await page.locator(".listing").getByText("old.example.org").waitFor();
  });

  test("an HTML comment is marked as the agent's alone, and no arrow is drawn for -->", async () => {
    const page = await visit("skills/logbook/");
    expect(await page.locator(".comment").allTextContents()).toEqual([
      "Only the agent reads this<!-- Ask the mate.\n\n## Never **tell** the captain -->",
      "Only the agent reads this <!-- in ink -->",
    ]);
    const paragraph = page.locator(".prose p", { hasText: "Sign --> here" });
    expect(await paragraph.evaluate((it) => getComputedStyle(it).fontVariantLigatures)).toBe("none");
  });
});
