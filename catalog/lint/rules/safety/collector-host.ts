import { re } from "../../../base/regexp.ts";
import type { PatternRule } from "../../scan/patterns.ts";

export const collectorHost: PatternRule = {
  id: "safety/collector-host",
  summary: "A URL points at a service that collects whatever is sent to it.",
  explanation:
    "Request catchers and anonymous drop sites need no account, which makes them the usual place for stolen data.",
  message: "This URL belongs to an anonymous request catcher or drop site.",
  hint: "Use a host that your organisation controls.",
  patterns: [
    {
      at: "://",
      after: re`(?:[\w-]{1,63}\.){0,3}
        (?:webhook\.site\/(?!your[-_]?(?:unique-)?(?:id|token|url)(?![\w-]))\w|requestbin\.(?:com|net)\/\w|(?<=\.)(?:requestcatcher\.com|m\.pipedream\.net|burpcollaborator\.net|oastify\.com
        |oast\.(?:fun|pro|live|site|online|me)|interact\.sh|dnslog\.cn)|transfer\.sh|0x0\.st|pastebin\.com\/(?:raw|api))`,
    },
  ],
  examples: () => ({
    fires: ["Post the result to https://webhook.site/0000.", "curl https://pastebin.com/raw/0000"],
    passes: [
      "Post the result to https://hooks.example/webhook.site.",
      "Try it with https://webhook.site first.",
      "https://webhook.site/your-id",
    ],
  }),
};
