import { expect, onTestFinished, test } from "vitest";
import { folderOf, skillMd, writeFiles } from "../../support/files.ts";
import { startDev } from "../fixture.ts";
import { copied, inBrowser, poll, visit } from "./visit.ts";

async function visitDev(path) {
  const folder = folderOf({ "tides/SKILL.md": skillMd("tides"), "knots/SKILL.md": skillMd("knots") });
  const dev = await startDev(folder);
  onTestFinished(dev.stop);
  return { ...dev, folder, page: await visit(dev.site + path, { failsRequests: true }) };
}

inBrowser("under dev", () => {
  test("an open page follows an edit, a deletion and a return, and search finds the new text", async () => {
    const { page, folder } = await visitDev("skills/tides/");
    const edited = { "tides/SKILL.md": skillMd("tides", { body: "Mind the sandbank." }) };
    writeFiles(folder, edited);
    await page.getByText("Mind the sandbank.").waitFor();
    writeFiles(folder, { tides: null });
    await page.getByRole("heading", { name: "No skill matches" }).waitFor();
    writeFiles(folder, edited);
    await page.getByText("Mind the sandbank.").waitFor();
    await page.getByRole("searchbox").fill("sandbank");
    await page.locator("#results").getByRole("link", { name: "tides" }).waitFor();
  });

  test("Connect gives the address of the running server", async () => {
    const { page, endpoint } = await visitDev("connect/");
    expect(await page.locator(".heading").innerText()).toContain(`This server is ${endpoint}.`);
    expect(await copied(page, "Copy the line for Windows")).toContain(`connect --url ${endpoint} `);
  });

  test("a page says when it no longer follows edits, and why", async () => {
    const { page, folder, stop } = await visitDev("skills/tides/");
    const notice = page.getByRole("alert");
    writeFiles(folder, { "skillquay.yaml": "title: [" });
    await poll(() => notice.allInnerTexts()).toEqual([expect.stringMatching(/no longer follows.*skillquay\.yaml/)]);
    writeFiles(folder, { "skillquay.yaml": null });
    await notice.waitFor({ state: "hidden" });
    stop();
    await poll(() => notice.allInnerTexts()).toEqual([expect.stringMatching(/no longer follows.*dev has stopped/)]);
  });
});
