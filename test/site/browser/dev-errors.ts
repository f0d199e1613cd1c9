import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { folderOf, skillMd, writeFiles } from "../../support/files.ts";
import { commit, repositoryOf } from "../../support/git.ts";
import { startDev } from "../fixture.ts";
import { inBrowser, poll, visit } from "./visit.ts";

async function editing(name, make = folderOf) {
  const folder = make({ [`${name}/SKILL.md`]: skillMd(name), ".gitignore": "drafts\n" });
  const dev = await startDev(folder);
  onTestFinished(dev.stop);
  const page = await visit(`${dev.site}skills/${name}/`, { failsRequests: true });
  return { ...dev, folder, page, save: (text) => writeFileSync(join(folder, name, "SKILL.md"), text) };
}

inBrowser("errors under dev", () => {
  test("a page that cannot be made says why, and comes back by itself", async () => {
    const { page, folder, save } = await editing("tides");
    const types = new Set();
    page.on(
      "response",
      (response) => response.request().isNavigationRequest() && types.add(response.headers()["content-type"]),
    );
    for (let count = 1; count <= 15; count++) await sleep(200, save(skillMd("tides", { body: `Save ${count}.` })));
    await page.getByText("Save 15.").waitFor();

    writeFiles(folder, { "skillquay.yaml": "title: [<b>" });
    await page.getByRole("alert").waitFor();
    save(skillMd("tides", { body: "Mind the sandbank." }));
    await page.reload();
    expect(await page.locator("main").innerText()).toMatch(/cannot be shown\s+.*skillquay\.yaml/);
    writeFiles(folder, { "skillquay.yaml": null });
    await page.getByText("Mind the sandbank.").waitFor();

    save("");
    await poll(() => page.getByRole("alert").allInnerTexts()).toEqual([
      expect.stringMatching(/no skill that can be read\. tides /),
    ]);
    expect([...types]).toEqual(["text/html; charset=utf-8"]);
  });

  test("a skill's lint errors are at the top of its page and in the terminal, until they are fixed", async () => {
    const { page, save, stderr } = await editing("tides");
    const notice = page.getByRole("region", { name: "Lint finds 1 error" });
    save(skillMd("tides", { description: "Long. ".repeat(200) }));
    expect(await notice.innerText()).toMatch(/description.*tides\/SKILL\.md:3/s);
    await page.locator("footer").scrollIntoViewIfNeeded();
    expect((await notice.boundingBox()).y).toBeCloseTo(0, 0);
    await poll(stderr).toMatch(/^error: tides\/SKILL\.md:3: .*description/m);
    save(skillMd("tides"));
    await notice.waitFor({ state: "detached" });
    await poll(stderr).toContain("has a lint error now");
  });

  test("an open page follows a commit, and a folder that stops being ignored", async () => {
    const { page, folder, site, save } = await editing("tides", repositoryOf);
    save(skillMd("tides", { body: "Edited." }));
    await page.getByText("with local edits").waitFor();
    const hash = commit(folder, { "drafts/knots/SKILL.md": skillMd("knots") });
    await page.getByText(hash.slice(0, 7)).first().waitFor();
    await page.goto(`${site}skills/knots/`);
    writeFiles(folder, { ".gitignore": null });
    await page.getByText("Do the knots chore.").waitFor();
    writeFiles(folder, { "drafts/knots/SKILL.md": skillMd("knots", { body: "Tie a bowline." }) });
    await page.getByText("Tie a bowline.").waitFor();
  });
});
