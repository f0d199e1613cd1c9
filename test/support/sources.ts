import { publishContent } from "../../catalog/publish/content.ts";
import { Output } from "../../catalog/publish/output.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { folderOf, tempFolder } from "./files.ts";
import { urlOf } from "./git.ts";
import { hostFolder } from "./http.ts";

export const SOURCE_KINDS = ["folder", "git", "manifest"];

export const open = (location, options) => openCatalog([{ location }], options);

export const catalogOf = (files, options) => open(folderOf(files), options);

/** Publishes a source's manifest and files, without a site, into a folder. */
export async function publish(location, out = tempFolder()) {
  await publishContent(await open(location, { publishing: true }), new Output(out), {});
  return out;
}

/** One commit of a checkout, as a location of the given kind. */
export async function asSource(kind, checkout) {
  if (kind === "folder") return checkout;
  if (kind === "git") return urlOf(checkout);
  return `${(await hostFolder(await publish(checkout))).url}manifest.json`;
}
