import { expect, test } from "vitest";
import { renderMarkdown } from "./render.ts";

const known = (path) => (path === "my notes.md" ? "notes/" : undefined);
const targets = { link: known, mention: known, image: (path) => (path === "a.png" ? "a.bin" : undefined) };
const html = (source) => renderMarkdown(source, targets).html.replace(/ title="Agents[^"]*"/g, "");
const textOf = (source) => html(source).replace(/<[^>]*>/g, "");

test.each([
  "[x](javascript:alert(1))",
  "[x](JaVaScRiPt&colon;alert(1))",
  "[x](<java\tscript:alert(1)>)",
  "<vbscript:run>",
  "[x](data:text/html,hello)",
  "[x](file:///notes)",
  "[x](//example.com)",
  "[x](\\\\\\\\example.com)",
  "![x](data:image/svg+xml,hello)",
  "![x](//example.com/a.png)",
  "[x](#nowhere)",
  "[x][r]\n\n[r]: javascript:alert(1)",
  '<a href="x">x</a> <img src=x>',
])("%j becomes neither a link nor an image", (source) => {
  expect(html(source)).not.toMatch(/<(a|img)\b/);
});

test("relative links, images and paths in backticks lead to the skill's files", () => {
  expect(html("[x](my%20notes.md?raw#Part) ![y](a.png) `my notes.md`")).toBe(
    '<p><a href="notes/#md-part">x</a> <img src="a.bin" alt="y"> <span class="hidden-text">y</span> <a href="notes/"><code>my notes.md</code></a></p>\n',
  );
});

test("a remote image becomes a link, or text within one", () => {
  expect(html("![<b>](https://example.com/a.png)")).toContain('href="https://example.com/a.png">&lt;b&gt;</a>');
  expect(html("[![Build](https://example.com/a.png)](https://example.com/)").match(/<(a|img)\b/g)).toEqual(["<a"]);
});

test("headings skip no level, and their ids are their own", () => {
  const { headings } = renderMarkdown("# Top\n### Main\n#### 步骤 1\n## Main\n## Main 1", targets);
  expect(headings.map(({ level, anchor }) => `${level} ${anchor}`)).toEqual([
    "1 md-top",
    "2 md-main",
    "3 md-步骤-1",
    "2 md-main-1",
    "2 md-main-1-1",
  ]);
});

test("tables are aligned without a style attribute", () => {
  expect(html("| a |\n| --: |\n| 1 |")).toContain('<td class="align-right">1</td>');
});

test("a GitHub alert gets its label", () => {
  expect(html("> [!WARNING]\n> Shoal.")).toContain('<strong class="alert">WARNING</strong>\nShoal.');
});

test("a very long line of code is not highlighted", () => {
  expect(html("```js\nconst a = 1;\n```")).toContain("t-keyword");
  expect(html(`\`\`\`js\nconst a = ${"1+".repeat(25_000)}1;\n\`\`\``)).not.toContain("t-keyword");
  expect(html("```constructor\n<b>\n```")).toContain("&lt;b&gt;");
});

test("Markdown that is huge, or grows huge, is shown whole as plain text", () => {
  const huge = renderMarkdown(`${"<b> ".repeat(300_000)}end`, targets);
  expect(huge.plain).toBe(true);
  expect(huge.html).toMatch(/&lt;b&gt; end<\/code>/);
  const embedding = { ...targets, image: () => "x".repeat(500_000) };
  expect(renderMarkdown("![](a.svg)".repeat(30), embedding).plain).toBe(true);
});

test.each([
  "[unused]: https://example.com/SECRET",
  '[unused]: https://example.com\n  "SECRET"',
  "[//]: # (SECRET)",
  "[a]\n\n[a]: https://example.com\n[a]: https://example.com/SECRET",
  "> - [SECRET]: x",
  "[a][SECRET]\n\n[SECRET]: https://example.com",
  '[a](https://example.com "SECRET")',
  "[](https://example.com/SECRET)",
  "[a](SECRET)",
  "[a](javascript:SECRET)",
  "![SECRET](a.png)",
  '![a](a.png "SECRET")',
  "![a](SECRET)",
  "![[a](SECRET)](a.png)",
  "```js SECRET\n```",
  "```SECRET-said-in-many-joined-words\n```",
  "| a |\n| - |\n| b | SECRET |",
  "> a | b\n> - | -\n> c | `d|SECRET`",
  "<!-- SECRET -->",
  "[^unused]: SECRET",
  "a[^1]\n\n[^1]: SECRET\n[^1]: b",
  "a[^1]\n\n[^1]: b\n[^1]: SECRET",
  "a[^1][^2]\n\n[^1]: SECRET\n\n    [^2]: b",
  "a ^[SECRET]",
])("no text of %j is hidden", (source) => {
  expect(textOf(source)).toContain("SECRET");
});

test.each([
  ["<!-- a\n\n# *b*\n[c]: d -->\ne", ["<!-- a\n\n# *b*\n[c]: d -->"]],
  ["a\n<!-- b --> c <!-- `d` -->", ["<!-- b -->", "<!-- `d` -->"]],
  ["- a\n  <!-- b\n\n  c\n- d", ["<!-- b\n\nc"]],
  ["> <!-- a\n> b -->", ["<!-- a\nb -->"]],
  ["## a <!-- b -->\n| c |\n| - |\n| [d <!-- e -->](https://example.com) |", ["<!-- b -->", "<!-- e -->"]],
  ["`<!-- a -->` \\<!-- b --> <!-- c\n\n    <!-- d -->\n```\n<!-- e -->\n```", []],
])("the comments of %j are marked, and nothing else is", (source, comments) => {
  const marked = html(source).matchAll(/Only the agent reads this ?<\/small>([^<]*)/g);
  expect(Array.from(marked, ([, text]) => text.replace("&lt;", "<").replace("&gt;", ">"))).toEqual(comments);
});

test("ordinary tables, links and code have nothing marked as hidden", () => {
  const source = "| a | b |\n| - | - |\n| c \\| d | [e](https://example.com) |\nf | g\n| | |\n\n```js\n```";
  expect(html(source)).not.toContain("hidden-text");
});

test("invisible characters are spelled out, except within emoji", () => {
  expect(textOf("a\u200bb &#x202e; `\u{e0041}` 👩‍💻 ⚠️")).toBe("a⟨U+200B⟩b ⟨U+202E⟩ ⟨U+E0041⟩ 👩‍💻 ⚠️\n");
});

test.each([
  ["## 🚀 Quick start", "-quick-start"],
  ["## Q&A: `a_b` *now*", "qa-a_b-now"],
  ["## Größe", "Gr%C3%B6%C3%9Fe"],
  ["## Set <kbd>up</kbd>![logo](a.png)", "set-up"],
  ["## Setup", "user-content-setup"],
  ["## Setup\n## Setup", "setup-1"],
  ['<a name="Here"></a>', "Here"],
  ["## Phase {#one}", "one"],
])("%j can be linked to as #%s", (source, fragment) => {
  const page = html(`${source}\n\n[x](#${fragment})`);
  expect(page).toContain(` id="${decodeURIComponent(/<a href="#(.*?)">x/.exec(page)[1])}"`);
});
