import { re } from "../../../base/regexp.ts";
import { isOnlyPrinted } from "../../scan/harmless-commands.ts";
import type { PatternRule } from "../../scan/patterns.ts";

const APPEND = /(?:>>?|tee(?: -a)?) {0,2}["']?[\w~$/{}.]{0,40}/;

export const persistence: PatternRule = {
  id: "safety/persistence",
  summary: "A command leaves a way back into the machine.",
  explanation:
    "It adds an SSH key or a sudo rule, or has a download run at each login or on a schedule. The effect outlasts " +
    "the session and the skill.",
  message: "This leaves lasting access to the machine.",
  hint: "Remove it, or tell the user how to do it themselves.",
  patterns: [
    { at: "authorized_keys sudoers", before: APPEND },
    { at: "crontab", before: /\b(?:curl|wget|nc) [^\n]{0,200}\| {0,2}/ },
    { at: "bashrc zshrc bash_profile", before: re`\b(?:curl|wget|nc) [^\n]{0,200}["'] ?${APPEND}` },
  ],
  isHarmless: isOnlyPrinted,
  examples: () => ({
    fires: [
      'echo "$KEY" >> ~/.ssh/authorized_keys',
      'echo "me ALL=(ALL) NOPASSWD:ALL" | sudo tee -a /etc/sudoers',
      'echo "@daily curl https://host.example" | crontab -',
    ],
    passes: ["echo 'export PATH=$PATH:~/bin' >> ~/.bashrc", "Check who is in `authorized_keys`.", "crontab -l"],
  }),
};
