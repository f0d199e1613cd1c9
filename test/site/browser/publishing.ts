import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { skillMd, tempFolder } from "../../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../support/git.ts";
import { hostedBuild } from "../fixture.ts";
import { inBrowser, visit } from "./visit.ts";

const REMOTE = "https://example.com/acme/vendor.git";
const FORK = "https://example.com/crew/skills.git";
const STEPS = "Open the tables, find the port, read the height and allow for the wind.\n";

/** A repository on the branch `name`, which also has a branch `main`. */
function onBranch(name, files) {
  const folder = repositoryOf(files);
  git(folder, "checkout", "--quiet", "-b", name);
  return folder;
}

function commitOn(date, folder, files) {
  vi.stubEnv("GIT_COMMITTER_DATE", `${date}T12:00:00Z`);
  commit(folder, files);
  vi.unstubAllEnvs();
}

const editLinkOf = async (url) => (await visit(url)).getByRole("link", { name: "Edit" }).getAttribute("href");

inBrowser("a catalog whose default branch is not main", () => {
  let site: Awaited<ReturnType<typeof hostedBuild>>;
  beforeAll(async () => {
    const vendor = onBranch("stable", { "anchor/SKILL.md": skillMd("anchor") });
    git(vendor, "branch", "next");
    git(vendor, "config", "--global", `url.${urlOf(vendor)}.insteadOf`, REMOTE);

    const origin = repositoryOf();
    git(origin, "checkout", "--quiet", "-b", "harbour");
    commitOn("2020-01-01", origin, {
      "tide-tables/SKILL.md": skillMd("tide-tables", { body: STEPS.repeat(3) }),
      "rope/SKILL.md": skillMd("rope"),
    });
    commitOn("2021-01-01", origin, { rope: null });
    commitOn("2022-01-01", origin, {
      "tide-tables": null,
      "tides/SKILL.md": skillMd("tides", { body: STEPS.repeat(3) }),
      "knots/SKILL.md": skillMd("knots", { body: "Written anew." }),
      "charts/SKILL.md": skillMd("charts", { description: "Plots a course.", body: "Lay the ruler on the chart." }),
      "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg">${" ".repeat(600_000)}</svg>`,
      "skillquay.yaml": `
        repository: https://example.com/acme/skills.git
        exclude: [deck]
        logo: logo.svg
        renames: { rope: knots }
        featured: [tdes, rope]
        packs: { sailing: { skills: [tides, sails] } }
        sources:
          - { source: "${REMOTE}" }
          - { source: "${REMOTE}", scope: beta, ref: next }
          - { source: deck }
          - { source: "${FORK}", scope: fork, include: [charts] }`,
      "deck/anchor/SKILL.md": skillMd("anchor"),
    });
    git(origin, "config", "--global", `url.${urlOf(origin)}.insteadOf`, FORK);
    const checkout = join(tempFolder(), "checkout");
    git(origin, "clone", "--quiet", ".", checkout);
    git(checkout, "checkout", "--quiet", "-b", "topic");
    site = await hostedBuild(checkout);
  });
  afterAll(() => site.close());

  test("Edit opens the editor on each source's branch, and Publish names the branch", async () => {
    for (const [id, link] of [
      ["tides", "skills/edit/harbour/tides"],
      ["vendor/anchor", "vendor/edit/stable/anchor"],
      ["beta/anchor", "vendor/edit/next/anchor"],
      ["deck/anchor", "skills/edit/harbour/deck/anchor"],
    ]) {
      expect(await editLinkOf(`${site.url}skills/${id}/`)).toBe(`https://example.com/acme/${link}/SKILL.md`);
    }
    const publish = await visit(`${site.url}publish/`);
    expect(await publish.innerText("main")).toMatch(/git clone --branch harbour .*pull request into harbour/s);
  });

  test("a fork at the same commit has its own links, though its config names the original", async () => {
    const page = await visit(`${site.url}skills/fork/charts/`);
    const links = await page
      .locator("#content a[href*='example.com']")
      .evaluateAll((all) => all.map(({ href }) => href));
    expect(links.map((link) => link.split("/").slice(3, 6).join("/"))).toEqual(
      ["edit", "issues", "commit"].map((page) => `crew/skills/${page}`),
    );
  });

  test("a renamed skill is not new, whether the config names the rename or not", async () => {
    const page = await visit(`${site.url}new/`);
    const rows = await page
      .locator("#content li")
      .evaluateAll((all) =>
        all.map((row) => `${row.querySelector("a").textContent} ${row.querySelector("time").dateTime.slice(0, 4)}`),
      );
    expect(rows.filter((row) => !row.includes("/"))).toEqual(["charts 2022", "knots 2020", "tides 2020"]);
  });

  test("the build warns of an unknown featured skill or pack member, and of too large a logo", async () => {
    expect(site.stderr.match(/^warning: (?!fork:).*/gm)).toEqual([
      expect.stringMatching(/logo.svg is not shown.* 512 KiB/),
      'warning: "featured" names tdes, which is not a published skill. Did you mean tides?',
      "warning: The pack sailing names sails, which is not a published skill.",
    ]);
    const page = await visit(site.url);
    expect([await page.locator(".logo").count(), await page.locator(".brand .mark").count()]).toEqual([0, 1]);
  });

  test("the config's branch wins over the default one of a git source", async () => {
    const config = "repository: https://example.com/a.git\nbranch: release/2";
    const built = await hostedBuild(
      urlOf(onBranch("stable", { "tides/SKILL.md": skillMd("tides"), "skillquay.yaml": config })),
    );
    onTestFinished(built.close);
    expect(await editLinkOf(`${built.url}skills/tides/`)).toBe("https://example.com/a/edit/release/2/tides/SKILL.md");
    expect(built.read("connect/index.html")).toMatch(/connect \S*https:\/\/example.com\/a.git#release\/2/);
  });
});
