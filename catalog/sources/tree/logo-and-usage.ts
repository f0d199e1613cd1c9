import type { Config } from "../../../schema/config.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { USAGE_FILE, usageCountsSchema } from "../../../schema/usage-counts.ts";
import { contentOf } from "../../base/digest.ts";
import { baseName, cleanPath } from "../../base/paths.ts";
import { decodeText } from "../../base/text.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";
import { type FileLocation, readOne } from "../../tree/index.ts";

const IMAGE_NAME = /\.(svg|png|jpe?g|gif|webp|avif|ico)$/i;

type Extras = Pick<Manifest, "logo" | "usage"> & { locators: [digest: string, FileLocation][]; warnings: string[] };

/** The files outside any skill that a catalog shows: its logo and its usage counts. */
export async function readLogoAndUsage(published: PublishedTree, config: Config): Promise<Extras> {
  const extras: Extras = { locators: [], warnings: [] };
  const fileAt = (path: string, maxBytes: number = limits.fileBytes) => {
    const file = published.fileAt(cleanPath(path));
    return file && file.size <= maxBytes ? file : undefined;
  };

  const maxLogoBytes = /\.svg$/i.test(config.logo ?? "") ? limits.svgBytes : limits.fileBytes;
  const logo = config.logo && IMAGE_NAME.test(config.logo) ? fileAt(config.logo, maxLogoBytes) : undefined;
  if (logo) {
    extras.logo = { path: baseName(logo.path), ...contentOf(await readOne(logo.locator)), executable: false };
    extras.locators.push([extras.logo.digest, logo.locator]);
  } else if (config.logo) {
    const wanted = `an image in the repository of at most ${formatBytes(maxLogoBytes)}`;
    extras.warnings.push(`The logo ${config.logo} is not shown: it must be ${wanted}.`);
  }

  const usage = fileAt(USAGE_FILE);
  if (usage) {
    try {
      extras.usage = usageCountsSchema.parse(JSON.parse(decodeText(await readOne(usage.locator)))).skills;
    } catch {
      extras.warnings.push(`${USAGE_FILE} is ignored: it is not in the format that skillquay insights writes.`);
    }
  }
  return extras;
}
