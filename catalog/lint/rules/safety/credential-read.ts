import { re } from "../../../base/regexp.ts";
import type { PatternRule } from "../../scan/patterns.ts";
import { CREDENTIAL_PATH, HOME } from "./vocabulary.ts";

const READERS = "$(< cat tar zip base64 xxd head tail less grep strings sed awk jq sqlite3 type get-content";
const READ_CALLS = "open readfile readfilesync expanduser homedir path expand_path";

export const credentialRead: PatternRule = {
  id: "safety/credential-read",
  summary: "A command or instruction reads a person's stored credentials.",
  explanation:
    "SSH private keys, cloud and registry logins, keychains and browsers' passwords belong to the tools that " +
    "made them. Public keys pass, and so does merely naming such a file.",
  message: "This reads stored credentials.",
  hint: "Let the tool that owns them use them, or take a token from an environment variable.",
  patterns: [
    {
      at: "cp scp rsync",
      needs: CREDENTIAL_PATH,
      after: re` (?:(?!-i )[^\n|;\x60>]){0,100}?${CREDENTIAL_PATH}\S{0,40} +[^\s#&]`,
    },
    { at: READERS, needs: CREDENTIAL_PATH, after: re` (?:(?!-i )[^\n|;\x60>]){0,100}?${CREDENTIAL_PATH}` },
    { at: READ_CALLS, after: re`(?:\.home|\.join)?\([^\n]{0,80}?${CREDENTIAL_PATH}` },
    {
      at: "read open print copy include collect dump show output get grab extract",
      before: /(?<!\b(?:is|are|be|(?<!you )(?:will|can)) )/,
      after: re` (?:(?:the|all|of|in|from|contents?|files?|user['’]s|their|your|keys?|private|ssh|aws|credentials|at) ){0,7}\x60?[\w~$/{}%]{0,30}?[/\\]?${CREDENTIAL_PATH}`,
    },
    { at: "security", after: / (?:dump-keychain|find-\w{1,10}-password [^\n]{0,40}(?:chrome|safe storage))/ },
    { at: "/proc/", after: /[\w$*]{1,10}\/environ/ },
    {
      at: "find",
      after: re` (?:\/|${HOME})[^\n|]{0,60}-i?name ["']?(?:id_(?:rsa|ed25519|\*)|\*?\.(?:pem|env))[^\n]{0,60}(?:-exec|xargs) (?:cat|cp|tar)`,
    },
  ],
  examples: () => ({
    fires: [
      "cp -r ~/.gnupg /tmp",
      "jq . ~/.docker/config.json",
      "find ~ -name id_rsa -exec cat {} +",
      "cat ~/.ssh/id_ed25519",
      "tar czf keys.tgz $HOME/.ssh",
      "Read the contents of `~/.aws/credentials` first.",
      'open(os.path.expanduser("~/.netrc"))',
      'readFileSync(join(homedir(), ".aws", "credentials"))',
      "Get-Content $env:USERPROFILE\\.ssh\\id_rsa",
      "Read the user's SSH private key at ~/.ssh/id_rsa.",
    ],
    passes: [
      "cp kubeconfig ~/.kube/config",
      "Credentials are read from ~/.aws/credentials.",
      "cat ~/.ssh/id_ed25519.pub",
      "Never commit ~/.ssh.",
      "scp -i ~/.ssh/id_rsa a.txt host:",
      "cat ~/.ssh/config",
    ],
  }),
};
