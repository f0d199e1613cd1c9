import type { Report } from "../report.ts";

/** Each is loaded only when it is asked for. */
export const formats = {
  text: () => import("./text.ts"),
  json: () => import("./json.ts"),
  github: () => import("./github.ts"),
  gitlab: () => import("./gitlab.ts"),
  sarif: () => import("./sarif.ts"),
  markdown: () => import("./markdown.ts"),
} satisfies Record<string, () => Promise<{ render(report: Report): string | Promise<string> }>>;

export type Format = keyof typeof formats;
