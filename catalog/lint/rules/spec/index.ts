import type { Rule } from "../../rule.ts";
import { description } from "./description.ts";
import { encoding } from "./encoding.ts";
import { hooksAndServers } from "./hooks-and-servers.ts";
import { metadata } from "./metadata.ts";
import { name } from "./name.ts";
import { nameFolder } from "./name-folder.ts";
import { optionalField } from "./optional-field.ts";
import { pluginManifest } from "./plugin-manifest.ts";

export const specRules: Rule[] = [
  name,
  nameFolder,
  description,
  metadata,
  optionalField,
  encoding,
  hooksAndServers,
  pluginManifest,
];
