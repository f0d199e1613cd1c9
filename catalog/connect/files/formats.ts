import type { Document } from "./format.ts";
import { JsonDocument } from "./json.ts";
import { TomlDocument } from "./toml.ts";

export const documentOf = (path: string, text = ""): Document =>
  path.endsWith(".toml") ? new TomlDocument(text) : new JsonDocument(text);
