// Which Skillquay a catalog's CI runs. Moving it to another changes one value in each file, so the team's edits stay.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import compare from "semver/functions/compare.js";
import valid from "semver/functions/valid.js";
import { saveFile } from "../base/staging.ts";
import { VERSION } from "../base/version.ts";
import { packCopy } from "../publish/pack-copy.ts";
import { addLine, create, edit, isIgnored, type Step, textAt } from "./edits.ts";
import type { Host } from "./hosts/host.ts";
import { originOfCopy, toPackageUrl } from "./package-url.ts";
import { packageValue } from "./workflows/steps.ts";

/** A value on one line, in any of YAML's quotes. One with a `$` is an expression of the team's, which is left alone. */
const VALUE = String.raw`(?<quote>["']?)(?<value>[^\s"'$>|*&][^\s"'$]*)\k<quote>(?=\s|$)`;
const IN_CI_FILE = new RegExp(
  String.raw`^(?<key>[ \t]*SKILLQUAY_PACKAGE:[ \t]+)${VALUE}(?: # set by init (?<version>\S+))?`,
  "gm",
);
const IN_CONFIG = new RegExp(String.raw`(?<=^|^\xEF\xBB\xBF)(?:# )?package:[ \t]+${VALUE}`, "gm");

export interface CiPackage {
  /** A URL, or the path of the packed copy. */
  location: string;
  isPacked: boolean;
  /** What CI ran before, if it was set up. */
  earlier?: string;
  /** Why CI is left on `earlier`. */
  whyKept?: string;
}

type Candidates = { named?: string; configured?: string; runningCopy: string };

export async function choosePackage(repository: string, host: Host, given: Candidates): Promise<CiPackage> {
  const [found] = host.ciFiles(repository).flatMap((path) => [...textAt(path).matchAll(IN_CI_FILE)]);
  const { value: earlier, version } = found?.groups ?? {};
  const packed = `./${host.packedCopy}`;
  const use = (location = packed, whyKept?: string) => ({ location, isPacked: location === packed, earlier, whyKept });
  if (given.named) return use(given.named);
  if (!earlier) return use(given.configured ? toPackageUrl(given.configured) : await originOfCopy(given.runningCopy));

  // Before 0.3.0, init did not write its version.
  const age = compare(VERSION, valid(version) ?? "0.0.0");
  if (age < 0) return use(earlier, `Skillquay ${version} set that, and this copy is the older ${VERSION}`);
  if (earlier === packed) return use(packed);
  return age === 0 ? use(earlier, "this copy is no newer") : use(await originOfCopy(given.runningCopy));
}

export function moveCiFiles(repository: string, host: Host, { location }: CiPackage): Step[] {
  return host.ciFiles(repository).flatMap((path): Step[] => {
    const step = edit(path, (text) => text.replace(IN_CI_FILE, (_, key) => key + packageValue(location)));
    const isComputed = textAt(path).replace(IN_CI_FILE, "").includes("SKILLQUAY_PACKAGE:");
    const advice = `${basename(path)} works out SKILLQUAY_PACKAGE in a way of its own, so set that to ${location} yourself.`;
    return isComputed ? [{ ...step, advice }] : step.outcome === "updated" ? [step] : [];
  });
}

/** The site's commands fetch the config's `package`, so it must not stay behind. */
export function moveConfig(path: string, configured: string | undefined, { location, isPacked }: CiPackage): Step {
  return edit(path, (text) => {
    const lines = [...text.matchAll(IN_CONFIG)];
    const line = configured ? lines.find(([start]) => !start.startsWith("#")) : lines[0];
    if (!line || configured === (isPacked ? undefined : location)) return text;
    const moved = isPacked ? `# ${line[0]}` : `package: ${location}`;
    return text.slice(0, line.index) + moved + text.slice(line.index + line[0].length);
  });
}

/** Keeps a packed copy in the repository for as long as CI names one. */
export async function syncPackedCopy(repository: string, host: Host, chosen: CiPackage, runningCopy: string) {
  const path = join(repository, host.packedCopy);
  const isNamed = host.ciFiles(repository).some((file) => textAt(file).includes(host.packedCopy));
  if (!isNamed && existsSync(path) && chosen.earlier?.endsWith(host.packedCopy)) {
    rmSync(path);
    return [{ path, outcome: "removed" } satisfies Step];
  }
  if (!isNamed || !chosen.isPacked || chosen.whyKept) return [];
  const step = writeCopy(path, await packCopy(runningCopy, "tgz"));
  // The usual .gitignore for Node has *.tgz.
  const isHidden = await isIgnored(repository, host.packedCopy);
  return isHidden ? [step, addLine(join(dirname(path), ".gitignore"), `!/${basename(path)}`)] : [step];
}

function writeCopy(path: string, tarball: Uint8Array): Step {
  if (!existsSync(path)) {
    const advice =
      "No URL is known for this copy of Skillquay, so CI installs it from the tarball: commit that too. " +
      "To use a URL instead, run init again with --package URL.";
    return { ...create(path, tarball), advice };
  }
  if (readFileSync(path).equals(tarball)) return { path, outcome: "kept" };
  saveFile(path, tarball);
  return { path, outcome: "updated" };
}
