import { expect, onTestFinished, test } from "vitest";
import { skillMd } from "../../support/files.ts";
import { repositoryOf } from "../../support/git.ts";
import { hostedBuild, MARKUP } from "../fixture.ts";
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

  test("from a past version, no shared file leads back to the present, though it is unchanged", async () => {
    const body =
      "See [the index](../../references/index.md), and [backup](../backup/), [its notes](../backup/notes.md).";
    const release = (version) => ({ "ops/skills/deploy/SKILL.md": skillMd("deploy", { version, body }) });
    const first = {
      "skillquay.yaml": "history: all",
      "ops/.claude-plugin/plugin.json": '{"name": "ops"}',
      "ops/skills/backup/SKILL.md": skillMd("backup"),
      "ops/skills/backup/notes.md": "Nightly.",
      "ops/references/index.md": "[The ports](ports.md)",
      "ops/references/ports.md": "[The berths](berths.md)",
      "ops/references/berths.md": "Berth nine.",
    };
    const built = await hostedBuild(repositoryOf({ ...first, ...release("1") }, release("2"), release("3")));
    onTestFinished(built.close);
    const page = await visit(`${built.url}skills/deploy/-/versions/1/`);
    await follow(page, "backup");
    await page.waitForURL("**/versions/1/#shared-files");
    await follow(page, "the index");
    await page.getByText("This file is from a past version of deploy, 1.").waitFor();
    await follow(page, "The ports");
    await follow(page, "The berths");
    await page.getByText("Berth nine.").waitFor();
    expect(await page.innerText(".heading .notice")).toContain("This file is from a past version.");
    expect(await page.locator(".chips a").allTextContents()).toEqual(["deploy@2", "deploy@1"]);

    await page.goto(`${built.url}skills/deploy/`);
    for (const link of ["the index", "The ports", "The berths"]) await follow(page, link);
    await page.getByText("Berth nine.").waitFor();
    expect(await page.locator(".notice").count()).toBe(0);
  });

  test("a skill's restrictions are at its top, and the changes name a guard that was removed", async () => {
    const hook = "hooks: { PreToolUse: [{ hooks: [{ type: command, command: ./block.sh }] }] }";
    const query = (version, extra) => ({ "query/SKILL.md": skillMd("query", { version, extra }) });
    const others = {
      "skillquay.yaml": "history: all",
      "ship/SKILL.md": skillMd("ship", { extra: "disable-model-invocation: true" }),
    };
    const built = await hostedBuild(
      repositoryOf(query("1", hook), { ...query("2", "disallowed-tools: Write"), ...others }),
    );
    onTestFinished(built.close);
    const page = await visit(`${built.url}skills/ship/`);
    expect(await page.innerText(".heading")).toContain("only when you ask for it by name, as in /ship.");
    await page.getByLabel("Agent").selectOption("codex");
    await page.goto(`${built.url}skills/query/`);
    expect(await page.innerText(".heading .notice")).toMatch(/^Needs installing\..* disallowed-tools/);
    expect(await page.locator(".install option").allTextContents()).toEqual(["Claude Code"]);
    expect(await page.innerText(".install code")).toMatch(/--agent claude$/);
    await follow(page, "Changes from 1");
    expect(await page.innerText(".gains")).toMatch(/guards removed\s+PreToolUse hook/);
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
    expect(await page.innerText("footer")).toContain(`Unavailable (${await page.locator(".unavailable li").count()})`);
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
