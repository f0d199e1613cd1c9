import type { Format } from "./format.ts";
import { json } from "./json.ts";
import { toml } from "./toml.ts";

export const formatOf = (path: string): Format => (path.endsWith(".toml") ? toml : json);
