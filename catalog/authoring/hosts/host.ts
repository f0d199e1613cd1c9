import type { Step } from "../edits.ts";
import type { WorkflowSettings } from "../workflows/steps.ts";

export interface Setup extends WorkflowSettings {
  repository: string;
  /** The catalog has additional sources or vendored skills, which can change while its repository does not. */
  followsOthers: boolean;
  /** Writes a file, unless it is there or the team has deleted it. */
  add(path: string, content: string): Promise<Step>;
}

/** A git host whose CI `init` sets up. */
export interface Host {
  /** Where Skillquay is committed when no URL is known for it. */
  packedCopy: string;
  /** The files that may say where CI gets Skillquay, whoever wrote them. */
  ciFiles(repository: string): string[];
  addFiles(setup: Setup): Promise<Step[]>;
  /** What is left to set on the host. */
  settingsAdvice: string;
}

export const OTHER_SITE_ADVICE =
  "This repository already deploys a Pages site, and can have only one, so nothing deploys the catalog. " +
  "To host it there too, add to that site's build: skillquay build --out SITE/skills --url SITE_URL/skills";
