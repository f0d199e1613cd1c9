import type { Route } from "../render/page.ts";
import { changesRoute } from "./changes.ts";
import { fileRoute } from "./file.ts";
import { homeRoute } from "./home.ts";
import { listIndexRoute, listRoute } from "./list.ts";
import { plainPages } from "./plain.ts";
import { sharedFileRoute } from "./shared-file.ts";
import { skillRoute } from "./skill.ts";
import { unavailableRoute } from "./unavailable.ts";

/** When two routes give the same path, the earlier route wins. */
export const routes: Route[] = [
  homeRoute,
  listRoute,
  listIndexRoute,
  skillRoute,
  fileRoute,
  sharedFileRoute,
  changesRoute,
  unavailableRoute,
  () => plainPages,
];
