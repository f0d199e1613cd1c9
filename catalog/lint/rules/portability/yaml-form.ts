import { isAlias, isCollection, isMap, isNode, isPair, isScalar, type Node, type Pair } from "yaml";
import {
  DESCRIPTION_LINE,
  NAME_LINE,
  skillText,
  withFrontmatter,
  withKeys,
} from "../../../read/lint-rules/examples.ts";
import { frontmatterOf } from "../../frontmatter/keys.ts";
import { defineRule } from "../../rule.ts";

interface Form {
  /** Into the frontmatter. */
  offset: number;
  what: string;
  hint: string;
}

const DEEPEST = 32;
const ONE_LINE = "Put it on one line, or use a block: >- for text, and a dash for each item of a list.";
const QUOTE = "Put it in double quotes.";
const PLAIN = "Write plain lines of key: value.";

export const yamlForm = defineRule("skill", {
  id: "portability/yaml-form",
  severity: "warning",
  summary: "The frontmatter is valid YAML in a form that the MCP SDK cannot read.",
  explanation:
    "Clients of the Skills extension read frontmatter with the SDK's own small parser. It refuses quoted strings " +
    "and `[...]` that span lines, anchors, aliases, tags, `|2`, and names or keys that are not strings. Block " +
    "scalars and wrapped plain text pass.",
  examples: () => ({
    fires: [
      withFrontmatter(NAME_LINE, 'description: "Reads tide tables', '  for any port."'),
      withKeys("triggers: [", "  tide", "  ]"),
      withKeys("a: &port Brest", "b: *port"),
      { "2048/SKILL.md": skillText(`name: 2048\n${DESCRIPTION_LINE}`) },
      { "tides/SKILL.md": skillText().replace("---", "--- ") },
    ],
    passes: [
      withFrontmatter(NAME_LINE, "description: >-", "  Reads tide tables", "  for any port."),
      withFrontmatter(NAME_LINE, "description: Reads tide tables", "  for *any* port & bay."),
    ],
  }),
  *check(skill) {
    const { entry, document } = skill;
    const yaml = frontmatterOf(skill);
    if (!yaml || !document.block || document.flaw || document.yamlProblem) return;
    const forms = delimiterForms(yaml.text, document.block.offset, entry.bytes);
    const name = yaml.document.get("name", true);
    if (isScalar(name) && name.value !== null && typeof name.value !== "string") {
      forms.push({ offset: name.range?.[0] ?? 0, what: "a name that YAML does not take for a string", hint: QUOTE });
    }
    findForms(yaml.document.contents, yaml.text, 0, forms);
    for (const { offset, what, hint } of forms) {
      const message = `The Skills extension drops this skill: the MCP SDK cannot read ${what}.`;
      yield { ...entry.at(document.block.offset + offset), message, hint };
    }
  },
});

function delimiterForms(text: string, blockOffset: number, bytes: Uint8Array): Form[] {
  const forms: Form[] = [];
  const firstReturn = bytes.subarray(0, blockOffset + text.length).indexOf(0x0d);
  if (blockOffset !== "---\n".length) {
    forms.push({ offset: -blockOffset, what: "an opening --- with spaces after it", hint: "Delete the spaces." });
  }
  if (firstReturn >= 0 && bytes[firstReturn + 1] !== 0x0a && bytes[firstReturn + 1] !== 0) {
    forms.push({ offset: -blockOffset, what: "lines that end in CR alone", hint: "Save it with LF or CRLF." });
  }
  const marker = /^(\.\.\.(\s|$)|%|\{|\ufeff)/m.exec(text);
  if (marker) forms.push({ offset: marker.index, what: "this line", hint: PLAIN });
  return forms;
}

function findForms(node: unknown, text: string, depth: number, forms: Form[]): void {
  if (!isNode(node)) return;
  const [offset, end] = node.range ?? [0, 0];
  const form = formOf(node, text.slice(offset, end), depth);
  if (form) forms.push({ offset, ...form });
  else if (
    text[offset] === "?" &&
    isScalar(node) &&
    /^[ -]*$/.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset))
  ) {
    forms.push({ offset, what: "a line or item that starts with ?", hint: QUOTE });
  }
  if (form || !isCollection(node)) return;
  for (const item of node.items) {
    const keyForm = isPair(item) && keyFormOf(item, text, node.flow);
    if (keyForm) forms.push({ offset: (isNode(item.key) && item.key.range?.[0]) || offset, ...keyForm });
    findForms(isPair(item) ? item.value : item, text, depth + 1, forms);
  }
}

function formOf(node: Node, written: string, depth: number): Omit<Form, "offset"> | undefined {
  if (isAlias(node) || node.anchor || node.tag) {
    return { what: "anchors, aliases and tags", hint: "Write the value out, in quotes if it starts with & * or !." };
  }
  if (isScalar(node)) {
    if (node.type?.startsWith("QUOTE") && written.includes("\n")) {
      return { what: "a quoted string that spans lines", hint: ONE_LINE };
    }
    if (node.type?.startsWith("BLOCK") && /^.[+-]?\d/.test(written)) {
      return { what: "a block with an indentation number", hint: "Delete the number, and indent all lines alike." };
    }
    const isInfinite = typeof node.value === "number" && !Number.isFinite(node.value);
    return isInfinite ? { what: "a number that is not finite", hint: QUOTE } : undefined;
  }
  if (depth > DEEPEST) return { what: `more than ${DEEPEST} levels of nesting`, hint: "Flatten it." };
  if (!node.flow || depth === 0) return undefined;
  if (written.includes("\n")) return { what: "[...] or {...} that spans lines", hint: ONE_LINE };
  return isMap(node) && !written.startsWith("{") ? { what: "key: value inside [...]", hint: QUOTE } : undefined;
}

function keyFormOf({ key, value }: Pair, text: string, isFlow = false): Omit<Form, "offset"> | undefined {
  if (!isScalar(key) || key.anchor || key.tag || key.value === "__proto__") return { what: "this key", hint: PLAIN };
  if (typeof key.value !== "string") return { what: "a key that is not a string", hint: QUOTE };
  const [start, end] = key.range ?? [0, 0];
  const separator = key.type === "PLAIN" ? /^[ \t]*:(\s|$)/ : isFlow ? /^[ \t]*:/ : /^:(\s|$)/;
  const isEmptyInFlow = isFlow && (!value || (isScalar(value) && value.source === "" && value.type === "PLAIN"));
  const isExplicit = /\?\s+$/.test(text.slice(Math.max(0, start - 4), start)) || (!isFlow && text[start] === "?");
  const isReadable = separator.test(text.slice(end, end + 80)) && !isExplicit && !isEmptyInFlow;
  return isReadable ? undefined : { what: "this key", hint: `${PLAIN} Quote a value that starts with {.` };
}
