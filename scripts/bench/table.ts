import { print } from "../cli/terminal.ts";

/** A row of a Markdown table. */
export function row(...cells: (string | number)[]): void {
  print(`| ${cells.join(" | ")} |`);
}

export function heading(...cells: string[]): void {
  print("");
  row(...cells);
  row(...cells.map(() => "---"));
}
