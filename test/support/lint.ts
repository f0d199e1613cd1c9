import { lintTree } from "../../catalog/lint/lint-source.ts";
import { withFiles } from "../../catalog/read/lint-rules/examples.ts";
import { emptyTree } from "../../catalog/tree/tree.ts";

/** The findings for a rule's example. It stays in memory, since not every disk can hold every name. */
export async function lintExample(example) {
  const tree = emptyTree();
  for (const [path, content] of Object.entries(typeof example === "string" ? withFiles({}, example) : example)) {
    if (content.symlink) tree.links.push({ path, target: content.symlink });
    else if (content.submodule) tree.submodules.push(path);
    else tree.files.push({ path, size: Buffer.byteLength(content), executable: false, locator: { text: content } });
  }
  return (await lintTree(tree)).findings;
}
