// Everything that a command gave out, as text by name.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { publishContent } from "../../catalog/publish/content.ts";
import { Output } from "../../catalog/publish/output.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { tempFolder } from "../support/files.ts";

export async function built(spec, out = tempFolder()) {
  await publishContent(await openCatalog([spec], { publishing: true }), new Output(out), {});
  return out;
}

/** Each file below a folder, with what is in its archives and its compressed search index. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.flatMap(({ parentPath, name }) =>
      unpacked(relative(folder, join(parentPath, name)), readFileSync(join(parentPath, name))),
    ),
  );
}

function unpacked(name, bytes) {
  // Skillquay's own code, which a site carries, is large and holds a list of English words.
  if (name.endsWith("skillquay.tgz")) return [];
  const start = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  const filter = (member) => !(name.endsWith("skillquay.mcpb") && member.name.startsWith("dist/"));
  const inside = [];
  if (start === "504b0304") inside.push(...Object.entries(unzipSync(bytes, { filter })));
  if (start.startsWith("1f8b08")) inside.push(["gunzipped", gunzipSync(bytes)]);
  return [
    [name, Buffer.from(bytes).toString("latin1")],
    ...inside.flatMap(([path, content]) => unpacked(`${name}/${path}`, content)),
  ];
}

/** The names of the outputs that hold a word. */
export const holding = (word, outputs) =>
  Object.keys(outputs).filter((name) => outputs[name].toLowerCase().includes(word));
