import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import footnotes from "markdown-it-footnote";
import { escapeMarkup } from "../render/escape.ts";
import { showComments } from "./comments.ts";
import { addCustomAnchors, type Heading, nameHeadings } from "./headings.ts";
import { hiddenText, revealInvisible, showHiddenBlocks } from "./hidden-text.ts";
import { highlight } from "./highlight.ts";
import { resolveLinks, type Targets } from "./links.ts";
import { withinTimeLimit } from "./time-limit.ts";

export interface Rendered {
  html: string;
  headings: Heading[];
  /** It was too large or too slow to format, and is shown as it was written. */
  plain: boolean;
}

const MAX_SOURCE = 1024 * 1024;
/** Longer text after a code fence is more than the name of a language. */
const MAX_LANGUAGE = 16;
const MAX_HTML = 8 * 1024 * 1024;

const markdown = new MarkdownIt({ html: false, linkify: true }).use(cjkFriendly).use(footnotes);
markdown.use(showHiddenBlocks).use(showComments);
// GitHub has no `^[inline footnotes]`, and regular expressions start that way.
markdown.disable("footnote_inline");
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Every address is parsed, so that `resolveLinks` can keep the text of one that it refuses.
markdown.validateLink = () => true;

// A block that scrolls must be focusable, or a keyboard cannot scroll it.
const codeBlock = (html: string) => `<pre tabindex="0"><code>${html}</code></pre>\n`;
const { rules } = markdown.renderer;
rules.fence = rules.code_block = (tokens, index) => {
  const { content, info } = tokens[index] as Token;
  const language = /[\w+#-]*/.exec(info.trim())?.[0] ?? "";
  const label = info.trim() === language && language.length <= MAX_LANGUAGE ? "" : hiddenText(info, "p");
  return label + codeBlock(highlight(content, language));
};
rules.table_open = () => '<div class="table" tabindex="0"><table>\n';
rules.table_close = () => "</table></div>\n";

/** Untrusted Markdown as HTML that runs nothing and fetches nothing from elsewhere. */
export function renderMarkdown(source: string, targets: Targets): Rendered {
  const rendered = source.length <= MAX_SOURCE ? withinTimeLimit(() => format(source, targets)) : undefined;
  if (rendered && rendered.html.length <= MAX_HTML) return rendered;
  return { html: codeBlock(revealInvisible(escapeMarkup(source))), headings: [], plain: true };
}

function format(source: string, targets: Targets): Rendered {
  const tokens = markdown.parse(source, {});
  const headings = nameHeadings(tokens);
  const anchors = new Set(headings.map(({ anchor }) => anchor));
  for (const { children } of tokens) addCustomAnchors(children ?? [], anchors);
  for (const [index, token] of tokens.entries()) {
    if (token.tag === "th" || token.tag === "td") alignByClass(token);
    if (token.children) resolveLinks(token.children, targets, anchors);
    if (tokens[index - 2]?.type === "list_item_open") drawCheckbox(token);
    if (tokens[index - 2]?.type === "blockquote_open") nameAlert(token);
  }
  return { html: revealInvisible(markdown.renderer.render(tokens, markdown.options, {})), headings, plain: false };
}

/** The Content-Security-Policy allows no style attribute. */
function alignByClass(cell: Token): void {
  const style = cell.attrGet("style");
  if (style) cell.attrs = [["class", String(style).replace("text-align:", "align-")]];
}

function drawCheckbox({ children }: Token): void {
  const [first] = children ?? [];
  if (first?.type === "text") first.content = first.content.replace(/^\[ \] /, "☐ ").replace(/^\[x\] /i, "☑ ");
}

/** GitHub's `> [!NOTE]`. */
function nameAlert({ children }: Token): void {
  const [first] = children ?? [];
  const kind = first?.type === "text" && /^\[!(note|tip|important|warning|caution)\]$/i.exec(first.content)?.[1];
  if (kind) Object.assign(first, { type: "html_inline", content: `<strong class="alert">${kind}</strong>` });
}
