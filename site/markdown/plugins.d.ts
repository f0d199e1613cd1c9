// The published types of this plugin are those of an older markdown-it.
declare module "markdown-it-footnote" {
  export default function footnotes(markdown: import("markdown-it").MarkdownIt): void;
}
