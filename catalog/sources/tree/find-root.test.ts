import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillMd } from "../../../test/support/files.ts";
import { repositoryOf } from "../../../test/support/git.ts";
import { workspaceAround } from "../../authoring/workspace.ts";
import { lint } from "../../gate/gate.ts";
import { openCatalog } from "../open-catalog.ts";

const SKILL = "team/ops/skills/deploy";
const plugin = { "team/ops/.claude-plugin/plugin.json": '{ "name": "ops" }' };
const marketplace = { "team/.claude-plugin/marketplace.json": '{ "name": "team", "plugins": [] }' };
const config = (folder) => ({ [`${folder}/skillquay.yaml`]: "title: Ours\n" });

test.each([
  ["the plugin", plugin, "team/ops"],
  ["the marketplace around the plugin", { ...plugin, ...marketplace }, "team"],
  ["a config, before a marketplace further up", { ...marketplace, ...config("team/ops") }, "team/ops"],
  ["the nearest of two configs", { ...config("team"), ...config("team/ops/skills") }, "team/ops/skills"],
])("on disk, in a commit, for lint and for an author, the root is %s", async (_, marks, root) => {
  const repository = realpathSync(repositoryOf({ [`${SKILL}/SKILL.md`]: skillMd("deploy"), ...marks }));
  const folder = join(repository, SKILL);
  const rootOf = async (spec) => join(repository, (await openCatalog([spec])).manifest.sources[0].path);
  const roots = [
    await rootOf({ location: folder }),
    await rootOf({ location: repository, ref: "HEAD", path: SKILL }),
    (await lint(folder)).root,
    (await workspaceAround(folder)).root,
  ];
  expect(roots).toEqual(Array(4).fill(join(repository, root)));
});
