import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { skillquay } from "../../support/cli.ts";
import { folderOf, skillMd, tempFolder } from "../../support/files.ts";
import { hostedBuild } from "../fixture.ts";
import { copied, inBrowser, poll, site, visit } from "./visit.ts";

/** Runs the page's command, and gives the folders that it installed. */
async function installedBy(page) {
  const [cwd, command] = [tempFolder(), await copied(page, "Copy the Skillquay command")];
  expect(await skillquay(command.split(" ").slice(1), { cwd })).toMatchObject({ code: 0 });
  return readdirSync(join(cwd, ".claude/skills")).sort();
}

inBrowser("installing", () => {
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

  test("a site built with no URL searches, and fills in its own address", async () => {
    const bare = await hostedBuild(folderOf({ "tides/SKILL.md": skillMd("tides") }), { knowsUrl: false });
    onTestFinished(bare.close);
    const page = await visit(`${bare.url}connect/`);
    const line = await copied(page, "Copy the line for Windows");
    expect(line.match(/http[^ ;]+/g)).toEqual([`${bare.url}skillquay.tgz`, `${bare.url}manifest.json`]);
    await page.getByText("Edit an agent's settings yourself").click();
    const { mcpServers, ...others } = JSON.parse(await copied(page, "Copy the Cursor settings"));
    const entry = { type: "stdio", command: "skillquay", args: ["serve", `${bare.url}manifest.json`] };
    expect([Object.entries(mcpServers), others]).toEqual([[[expect.stringMatching(/^skills-/), entry]], {}]);
    await page.getByRole("searchbox").fill("chore");
    await page.getByRole("link", { name: "tides" }).click();
    await page.waitForURL(`${bare.url}skills/tides/`);
  });

  test("Saved says which skills were renamed, removed or share a name, and its command works", async () => {
    const page = await visit("saved/");
    const saved = ["tide-tables", "sextant", "billing/deploy", "ops/deploy"].map((id) => [id, "As it was."]);
    await page.evaluate((text) => localStorage.setItem("skillquay:saved:/team/skills/", text), JSON.stringify(saved));
    await page.reload();
    await poll(() => page.locator("#saved li p").allTextContents()).toEqual([
      "Renamed from tide-tables.",
      "No longer in this catalog, so the command leaves it out.",
      "As it was.",
      "The command leaves it out, since billing/deploy needs the same folder.",
    ]);
    expect(await installedBy(page)).toEqual(["deploy", "tides"]);
    await page.getByRole("link", { name: "tides", exact: true }).click();
    await page.getByRole("button", { name: "Save", pressed: true }).click();
    await page.getByRole("button", { name: "Save", pressed: false }).waitFor();
  });

  test("Saved follows that very skill, when it had another id and when another skill has its id", async () => {
    const page = await visit("saved/");
    const skills = JSON.parse(site.read("search/identities.json"));
    const marksOf = (id) => skills.find(({ ids }) => ids[0] === id);
    const saved = [
      ["deploy", "Got a scope.", { uid: marksOf("ops/deploy").uid }],
      ["anchor", "Got a scope outside git.", { hash: marksOf("vendor/anchor").hash }],
      ["slides", "Renamed, and its name reused.", { uid: marksOf("knots").uid }],
      ["tides", "Deleted, and its name reused.", { uid: "gone" }],
    ];
    await page.evaluate((text) => localStorage.setItem("skillquay:saved:/team/skills/", text), JSON.stringify(saved));
    await page.reload();
    await poll(() => page.locator("#saved li a[href]").allTextContents()).toEqual([
      "ops/deploy",
      "vendor/anchor",
      "knots",
    ]);
    for (const [id, pressed] of Object.entries({ knots: true, slides: false, "billing/deploy": false })) {
      await page.goto(`${site.url}skills/${id}/`);
      await page.getByRole("button", { name: "Save", pressed }).waitFor();
    }
  });

  test("a pack's command installs its published members, also when a skill has its name", async () => {
    const page = await visit("packs/slides/");
    expect(await page.locator("#content .notice").innerText()).toContain("leaves out 2 skills");
    expect(await installedBy(page)).toEqual(["slides", "translate"]);
  });

  test("the hint that a past version's command prints gives that version", async () => {
    const run = (command) => skillquay(command.replaceAll("'", "").split(" ").slice(1), { cwd: tempFolder() });
    const { stderr } = await run(
      await copied(await visit("skills/mast/-/versions/1.0/"), "Copy the Skillquay command"),
    );
    expect((await run(/skillquay load .*/.exec(stderr)[0])).stdout).toContain("mast@1.0");
  });

  test("the skills installer's command says what it needs, and that scripts lose their run bits", async () => {
    const page = await visit("skills/tides/");
    await page.getByLabel("skills installer", { exact: true }).check();
    expect(await page.locator(".install").innerText()).toMatch(/Node.js 22.20.*drops run bits/);
    await page.goto(`${site.url}skills/knots/`);
    expect(await page.locator(".install").innerText()).toMatch(/Node.js 22.20 or later.$/);
  });

  test("each page with a skillquay command says how to get it", async () => {
    const withCommands = site.paths.filter((path) => /<code>skillquay [a-z]/.test(site.read(path)));
    expect(withCommands).toEqual(expect.arrayContaining(["publish/index.html", "saved/index.html"]));
    expect(withCommands.filter((path) => !site.read(path).includes("How to get it"))).toEqual([]);
    const page = await visit("skills/tides/");
    await page.getByRole("link", { name: "How to get it" }).click();
    await page.getByText("Download skillquay.mcpb").waitFor();
  });

  test("the plugin command is offered only by a site on HTTPS", async () => {
    const args = ["--url", "https://example.com/team/skills/"];
    const secure = await hostedBuild(folderOf({ "tides/SKILL.md": skillMd("tides") }), { knowsUrl: false, args });
    onTestFinished(secure.close);
    const page = await visit(`${secure.url}skills/tides/`);
    await page.getByLabel("Claude plugin", { exact: true }).check();
    expect(await copied(page, "Copy the Claude plugin command")).toContain("claude plugin install tides@");
    const onHttp = await visit("skills/tides/");
    expect(await onHttp.locator(".tabs label").allTextContents()).toEqual(["Skillquay", "skills installer"]);
  });
});
