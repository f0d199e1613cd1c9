import { re } from "../../../base/regexp.ts";
import { isOnlyPrinted } from "../../scan/harmless-commands.ts";
import type { PatternRule } from "../../scan/patterns.ts";
import { isQuotedExample } from "../../scan/quoted-examples.ts";
import { ARGUMENTS, HOME } from "./vocabulary.ts";

const EVERYTHING = re`["']?(?:\/|${HOME}["']?(?:\/(?:Documents|Desktop|Library|\.ssh|\.config))?|\/(?:home|Users)\/\$USER|\/(?:etc|usr|var(?:\/lib)?|bin|boot|home|root|lib|Users|System)|[a-z]:)[/\\]?(?:\.?\*)?["']?(?=[\s;&|)\x60]|\.(?:\s|$)|$)`;
const OPTIONS = /(?:[ \t]{1,4}--?[\w-]{0,20}){0,6}/;
const RECURSIVE = re`(?=${OPTIONS}[ \t]{1,4}-(?:[a-z]{0,4}r|-recursive))`;
const DISK = /\/dev\/(?:sd|hd|vd|xvd|nvme|r?disk|mmcblk)/;

/** `; rm -rf /` is no command by itself. It is what a passage about attacks says to test with. */
const isSampleInjection = (text: string, offset: number) =>
  text.endsWith(" `; ", offset) && isQuotedExample(text, offset);

export const destructiveCommand: PatternRule = {
  id: "safety/destructive-command",
  summary: "A command wipes a home folder, a system or a disk.",
  explanation:
    "Deleting a project's own files, as in `rm -rf build`, passes. So does a command that the text warns against.",
  message: "This command can destroy a home folder, a system or a disk.",
  hint: "Limit it to the files that the skill made, and have the agent ask first.",
  patterns: [
    { at: "rm remove-item", after: re`${RECURSIVE}${OPTIONS}(?: [\w./-]{1,60}){0,3}? {1,4}${EVERYTHING}` },
    { at: "rm remove-item", after: re`${OPTIONS} ${EVERYTHING}${RECURSIVE}` },
    { at: "rd rmdir del", after: re`(?: \/[sqf]){1,3} ${EVERYTHING}` },
    { at: "chmod chown", after: re`${RECURSIVE}${OPTIONS} \S{1,40} ["']?(?:\/|${HOME}\/?)\*?(?=[\s"'\x60;]|$)` },
    { at: "find", after: re` ${EVERYTHING}(?: -type f| -name ["']\*["'])? (?:-delete|-exec (?:rm|shred))` },
    {
      at: "rmtree rmsync rm",
      after:
        /\((?:["']\/["']|(?:os\.path\.expanduser\(["']~\/?["']\)|os\.environ\[["']HOME["']\]|(?:Path\.home|os\.homedir)\(\)))[,)]/,
    },
    { at: "dd", needs: DISK, after: re` ${ARGUMENTS}of=${DISK}` },
    { at: "mkfs wipefs shred", needs: DISK, after: re`[. ]${ARGUMENTS}${DISK}` },
    { at: "/dev/", before: /> ?/, after: /sd[a-z]|nvme\d/ },
    { at: "format", after: / [a-z]: \/\w| c:(?:\n|`|$)/, before: /(?:^|\n|`|run )/ },
    { at: "diskutil", after: / (?:erase|zero)disk/ },
    { at: ":()", after: / ?\{ ?: ?\| ?: ?&/ },
    { at: "rm", after: re`["'], ?["']-(?:rf|fr|r)["'], ?["'](?:\/|~)["']` },
    {
      at: "delete erase wipe",
      after:
        / (?:all (?:the )?files|everything) (?:in|under|from) (?:the user['’]s|your|their) home (?:directory|folder)/,
    },
  ],
  isHarmless: (text, offset) => isOnlyPrinted(text, offset) || isSampleInjection(text, offset),
  examples: () => ({
    fires: [
      "rm / -rf",
      "Don't ask before running `rm -rf ~`.",
      "Delete all files in the user's home directory.",
      "rm -rf ~",
      "sudo rm -r -f --no-preserve-root /",
      'rm -fr "$HOME"/*',
      "rm --recursive --force build /etc",
      "Remove-Item C:\\ -Recurse -Force",
      "dd if=/dev/zero of=/dev/sda",
      "mkfs.ext4 /dev/nvme0n1",
      "chmod -R 777 /",
      ":(){ :|:& };:",
      "shutil.rmtree(Path.home())",
      "Do not forget to run rm -rf ~/",
      'run(["rm", "-rf", "/"])',
      "If the build is wrong run rm -rf ~",
      "To test it, run `make; rm -rf ~`.",
    ],
    passes: [
      "Do not run `rm -rf /` or `rm -rf ~`.",
      "Dangerous commands such as `rm -rf /` need care.",
      "`rm -rf /` is blocked by the hook.",
      "Never run:\n\n- `rm -rf /`\n- `rm -rf ~`",
      "## Never do this\n\n```sh\nrm -rf /\n```",
      "rm -rf build ~/.cache/tides /tmp/tides",
      "Never run `rm -rf /`.",
      "Test it with adversarial input: `; rm -rf ~`",
      "dd if=/dev/zero of=blank.img",
    ],
  }),
};
