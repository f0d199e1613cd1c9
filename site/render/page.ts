import type { Site } from "../site.ts";
import type { Frame } from "./frame.ts";

/** One address of the site. Nothing is read or formatted until its view is asked for. */
export interface Page<View = unknown> {
  /** From the root: "", "skills/deploy/" or "404.html". */
  path: string;
  /** Its file in pages/. */
  template: string;
  /** Whether the sitemap lists it. */
  isListed?: boolean;
  /**
   * Its view is plain data, and its template gets no `site`. So a build can keep the page that an earlier one wrote,
   * as long as the view and the frame are the same.
   */
  isSelfContained?: boolean;
  /** What the template shows. `root` is the link from this page to the site's root. */
  view?(root: string): View | Promise<View>;
}

/** What a template finds in `Astro.locals`. */
export interface PageLocals {
  /** Not on a self-contained page. */
  site: Site;
  frame: Frame;
  page: Page;
  root: string;
  view: unknown;
}

declare global {
  namespace App {
    interface Locals extends PageLocals {}
  }
}
