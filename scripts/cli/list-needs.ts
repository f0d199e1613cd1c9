// What `lint --list-shared` and `lint --suggest-requires` print.
import { counted, oneLine, someOf } from "../../catalog/base/text.ts";
import { fromWorkingDirectory, suggestRequires } from "../../catalog/gate/index.ts";
import { withoutSecrets } from "../../catalog/model/secret-patterns.ts";
import { sharedFilesIn } from "../../catalog/model/shared-files.ts";
import { openNamed } from "./sources.ts";
import { note, print } from "./terminal.ts";

const show = (line: string) => print(oneLine(withoutSecrets(line)));

/** The source is opened as a server would open it, so past releases count and hidden skills do not. */
export async function listShared(source: string): Promise<void> {
  const files = sharedFilesIn((await openNamed([source], {})).skills);
  for (const [path, ids] of files) show(`${path} (${someOf(ids)})`);
  note(`${counted(files.length, "shared file")} published with the skills that name them.`);
}

export async function listRequires(path: string): Promise<void> {
  const { root, suggestions } = await suggestRequires(path);
  const displayPath = fromWorkingDirectory(root);
  for (const { file, line } of suggestions) show(`${displayPath(file)}: ${line}`);
  const advice = 'Put a line under "metadata" if the skill cannot do without the skills in it.';
  note(suggestions.length > 0 ? advice : "No skill mentions another that it does not require.");
}
