// Work is counted as reads of skills' fields and of the config's renames, at one size and at ten times that size.
import { expect, test, vi } from "vitest";
import { withinRanges } from "../catalog/install/operations/requirements.ts";
import { mentionsIn } from "../catalog/lint/requirements.ts";
import { applyConfig } from "../catalog/model/apply-config.ts";
import { Catalog } from "../catalog/model/catalog.ts";
import { earlierIds, laterIds } from "../catalog/model/renames.ts";
import { requiredBy, requirementsOf } from "../catalog/model/requirements.ts";
import { SkillResolver } from "../catalog/model/resolve.ts";
import { configSchema } from "../schema/config.ts";
import { skill } from "./plugins/support.ts";
import { folderOf } from "./support/files.ts";
import { projectOf } from "./support/project.ts";

let reads = 0;
const counted = (object) =>
  new Proxy(object, {
    get(target, key) {
      reads++;
      return target[key];
    },
  });
const range = (size) => Array.from({ length: size }, (_, index) => index);

/** One plugin of `size` skills, each at 2.0.0 with a past 1.0.0 and a former id. */
function catalogWith(size, requiresOf = () => undefined) {
  const plugin = { name: "kit", path: "" };
  const skills = range(size).map((n) => {
    const release = (version) => ({
      version,
      digest: `sha256:${n}-${version}`,
      plugin,
      requires: requiresOf(n, version),
    });
    return counted({ id: `s${n}`, formerIds: [`old${n}`], ...release("2.0.0"), releases: [release("1.0.0")] });
  });
  const plugins = [{ id: "kit", ...plugin, skills: counted(skills.map(({ id }) => id)) }];
  return new Catalog({ manifest: { skills, plugins, unavailable: [], sources: [], packs: [] } });
}

const chain = (n) => (n > 0 ? [`s${n - 1}@^2`] : undefined);
const renameChain = (size) =>
  counted(Object.fromEntries(range(size).map((n) => [`r${n}`, n + 1 < size ? `r${n + 1}` : "s0"])));

const WALKS = {
  "a chain of requirements"(size) {
    const catalog = catalogWith(size, chain);
    expect(requirementsOf(catalog, catalog.get(`s${size - 1}`)).skills).toHaveLength(size - 1);
  },
  "requirements by former ids"(size) {
    const catalog = catalogWith(size, (n) => [`old${(n + 1) % size}`]);
    expect(requirementsOf(catalog, catalog.get("s0")).skills).toHaveLength(size - 1);
  },
  "many ranges that meet"(size) {
    const all = (suffix) => range(size - 2).map((n) => `s${n + 2}${suffix}`);
    const catalog = catalogWith(size, (n) => [["s1", ...all("")], all("@^1")][n]);
    const { skills, unmet } = requirementsOf(catalog, catalog.get("s0"));
    expect([skills.at(-1).version, unmet]).toEqual(["1.0.0", []]);
  },
  "a range that holds a whole chain back"(size) {
    const catalog = catalogWith(size, (n, version) => (n > 0 ? [`s${n - 1}@^${version}`] : undefined));
    const locked = new Map([["app", { requires: { [`s${size - 1}`]: "^1" } }]]);
    const held = withinRanges(
      catalog,
      locked,
      catalog.skills.map((skill) => ({ skill })),
    );
    expect(held.get("s0").skill.version).toBe("1.0.0");
  },
  dependents(size) {
    const catalog = catalogWith(size, () => ["s0"]);
    expect(requiredBy(catalog, catalog.skills).get("s0")).toHaveLength(size);
  },
  mentions(size) {
    const catalog = catalogWith(size);
    const found = catalog.skills.flatMap((from) => [
      ...mentionsIn("Run /s0, /old1 and /none.", from, { resolver: catalog }),
    ]);
    expect(found).toHaveLength(2 * size - 2);
  },
  "a chain of renames, named by a pack"(size) {
    const renames = renameChain(size);
    const config = { ...configSchema.parse({ packs: { all: { skills: Object.keys(renames) } } }), renames };
    const { skills, packs } = applyConfig(catalogWith(1).manifest, config);
    expect([skills[0].formerIds.length, packs[0].skills.at(0)]).toEqual([size + 1, "s0"]);
    expect([laterIds("r0", config).length, earlierIds("s0", config).length]).toEqual([size + 1, size]);
  },
};

test.each(Object.keys(WALKS))("work grows with the input for %s", (name) => {
  const [usual, tenfold] = [400, 4000].map((size) => {
    reads = 0;
    WALKS[name](size);
    return reads;
  });
  expect(tenfold / usual).toBeLessThan(11);
});

test("installing and updating a chain resolves each requirement a fixed number of times", async () => {
  const resolve = vi.spyOn(SkillResolver.prototype, "resolve");
  const counts = [];
  for (const size of [6, 60]) {
    const skills = range(size).map((n) => skill(`s${n}`, "Do it.", { version: "2.0.0", requires: chain(n)?.[0] }));
    const [from, project] = [folderOf(Object.assign({}, ...skills)), projectOf()];
    resolve.mockClear();
    await project.install(`s${size - 1}`, { from });
    await project.installAll({ from });
    await project.update();
    expect(project.list(".claude/skills")).toHaveLength(size);
    counts.push(resolve.mock.calls.length / (size - 1));
  }
  expect(counts[1]).toBeLessThan(counts[0] * 1.2);
});
