import type { Assets } from "./assets.ts";

/** What the head, masthead and footer of every page show. Plain data, so that two builds can be compared. */
export interface Frame {
  title: string;
  description: string | undefined;
  url: string | undefined;
  /** Under `dev`: the catalog's, so that the page can tell when it is out of date. */
  revision: string | undefined;
  assets: Assets["paths"];
  hasLogo: boolean;
  hasPackageUrl: boolean;
  skillCount: number;
  unavailableCount: number;
  repositoryUrl: string | undefined;
  /** Opens an issue that asks for a skill. */
  requestUrl: string | undefined;
}
