import MarkdownIt from "markdown-it";

/** Text as it must be written in HTML or XML, quoted attributes included. */
export const escapeMarkup: (text: string) => string = new MarkdownIt("zero").utils.escapeHtml;
