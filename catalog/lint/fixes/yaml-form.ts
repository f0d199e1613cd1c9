import { isSeq, visit } from "yaml";
import { hostKey } from "../rules/portability/host-key.ts";
import { yamlForm } from "../rules/portability/yaml-form.ts";
import { type Edit, editableFrontmatter, edited, type Fix, isTypedScalar, quoting } from "./fix.ts";

export const fixYamlForm: Fix = {
  rule: yamlForm,
  does: "puts a quoted string on one line, and quotes a name such as `2048`.",
  fixesFor(skill) {
    const frontmatter = editableFrontmatter(skill);
    if (!frontmatter) return [];
    const { yaml, offset } = frontmatter;
    const name = yaml.document.get("name", true);
    const edits: Edit[] = isTypedScalar(name) ? [quoting(name, offset, name.source ?? "")] : [];
    visit(yaml.document, {
      Scalar(_, node) {
        const spansLines = yaml.text.slice(node.range?.[0], node.range?.[1]).includes("\n");
        if (node.type?.startsWith("QUOTE") && spansLines) edits.push(quoting(node, offset, String(node.value)));
      },
    });
    return edited(skill.entry, edits, "Quoted values in the one-line form that the MCP SDK reads.");
  },
};

export const fixArgumentHint: Fix = {
  rule: hostKey,
  does: "quotes an `argument-hint` in square brackets.",
  fixesFor(skill) {
    const frontmatter = editableFrontmatter(skill);
    const hint = frontmatter?.yaml.document.get("argument-hint", true);
    if (!frontmatter || !isSeq(hint) || !hint.flow || hint.anchor) return [];
    const written = frontmatter.yaml.text.slice(hint.range?.[0], hint.range?.[1]);
    // With quotes or several lines, its author meant a list.
    if (/["'\n]/.test(written)) return [];
    return edited(skill.entry, [quoting(hint, frontmatter.offset, written)], "Quoted its argument-hint.");
  },
};
