import { describe, expect, test } from "vitest";
import { lintExample } from "../../test/support/lint.ts";
import { safetyErrorsIn } from "../lint/safety-errors.ts";
import {
  DESCRIPTION_LINE,
  noise,
  skillText,
  withConfig,
  withFiles,
  withFrontmatter,
  withKeys,
} from "../read/lint-rules/examples.ts";
import { tokensIn } from "./secret-patterns.ts";

const hex = (length) => noise(length, "0123456789abcdef");
const digits = (length) => noise(length, "0123456789");
const capitals = (length) => noise(length, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
const TOKEN = `ghp_${noise(36)}`;

const SAMPLES = {
  "an AWS access key": `AKIA${capitals(16)}`,
  "an AWS secret key": `aws_secret_access_key = ${noise(15)}/${noise(11)}+${noise(12)}`,
  "a GitHub token": `github_pat_${noise(22)}_${noise(59)}`,
  "a GitLab token": `glpat-${noise(20)}`,
  "an Anthropic key": `sk-ant-api03-${noise(93)}AA`,
  "an OpenRouter key": `sk-or-v1-${hex(64)}`,
  "an OpenAI key": `sk-proj-${noise(120)}`,
  "a Slack token": `xoxb-${digits(12)}-${digits(13)}-${noise(24)}`,
  "a Slack webhook": `https://hooks.slack.com/services/T${capitals(8)}/B${capitals(10)}/${noise(24)}`,
  "a Discord webhook": `https://discord.com/api/webhooks/${digits(18)}/${noise(68)}`,
  "a Stripe key": `sk_live_${noise(24)}`,
  "a Google API key": `AIza${noise(35)}`,
  "a Google OAuth secret": `GOCSPX-${noise(28)}`,
  "an Azure storage key": `AccountName=a;AccountKey=${noise(86)}==;`,
  "an npm token": `npm_${noise(36)}`,
  "a PyPI token": `pypi-AgE${noise(150)}`,
  "a Hugging Face token": `hf_${noise(34)}`,
  "a Groq key": `gsk_${noise(52)}`,
  "an xAI key": `xai-${noise(80)}`,
  "a SendGrid key": `SG.${noise(22)}.${noise(43)}`,
  "a Shopify token": `shpat_${hex(32)}`,
  "a DigitalOcean token": `dop_v1_${hex(64)}`,
  "a Docker Hub token": `dckr_pat_${noise(27)}`,
  "a Databricks token": `dapi${hex(32)}`,
  "a Linear key": `lin_api_${noise(40)}`,
  "a Notion token": `ntn_${digits(11)}${noise(35)}`,
  "a Grafana token": `glsa_${noise(32)}_${hex(8)}`,
  "a Vault token": `hvs.${noise(95)}`,
  "an Atlassian token": `ATATT3${noise(186)}`,
  "a Telegram bot token": `${digits(10)}:AA${noise(33)}`,
  "a Perplexity key": `pplx-${noise(48)}`,
  "a Replicate token": `r8_${noise(37)}`,
  "an NVIDIA key": `nvapi-${noise(64)}`,
  "a Supabase token": `sbp_${hex(40)}`,
  "a Sentry token": `sntryu_${hex(64)}`,
  "a Postman key": `PMAK-${hex(24)}-${hex(34)}`,
  "a Figma token": `figd_${noise(40)}`,
  "a Doppler token": `dp.pt.${noise(43)}`,
  "a Tailscale key": `tskey-auth-${noise(12)}-${noise(32)}`,
  "a 1Password token": `ops_eyJ${noise(250)}`,
  "an age key": `AGE-SECRET-KEY-1${capitals(58)}`,
};

test.each(Object.entries(SAMPLES))("knows %s, once, wherever it stands", (kind, sample) => {
  for (const text of [sample, `KEY="${sample}"`, `Use ${sample} ${"a".repeat(30)}.`, `{"a":"b\\n${sample}"}`]) {
    expect(Array.from(tokensIn(text), (token) => token.kind)).toEqual([kind]);
  }
});

test.each([
  `ghp_${"0".repeat(36)}`,
  `ghp_${"1234567890abcdef".repeat(3).slice(0, 36)}`,
  `sk-ant-api03-${"put-the-whole-key-in-this-place-".repeat(2)}`,
  `xoxb-${digits(12)}-your-bot-token-goes-here`,
  `data:image/png;base64,${noise(50)}AKIA${capitals(16)}${noise(30)}`,
  `task-${hex(48)}`,
  `AKIA${"REVOKEDKEY"}123456`,
  `AKIA${"EXPIRED"}${capitals(9)}`,
  `AIzaSy${"a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q"}`,
  `ghp_${"1A2b3C4d5E6f7G8h9I0j"}${noise(16)}`,
  `dapi${"deadbeef"}${hex(24)}`,
])("passes the look-alike %#", (text) => {
  expect([...tokensIn(text)]).toEqual([]);
});

test("random tokens are not taken for placeholders, even after the word Example", () => {
  const pool = noise(36 * 2000);
  const tokens = Array.from({ length: 2000 }, (_, index) => `Example: ghp_${pool.slice(36 * index, 36 * index + 36)}`);
  expect([...tokensIn(tokens.join("\n"))]).toHaveLength(2000);
});

describe("no way of saving a file hides a secret", () => {
  const text = `first\nkey = ${TOKEN}\n`;
  test.each([
    ["CRLF and a byte order mark", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["a stray NUL", Buffer.from(text.replace("key = ", "key\0"))],
    ["a NUL inside it", Buffer.from(text.replace("ghp_", "gh\0p_"))],
    ["Latin-1", Buffer.from(`é${text}`, "latin1")],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["UTF-16 with no mark", Buffer.from(text, "utf16le")],
    ["a false UTF-16 mark", Buffer.from(`\xff\xfe${text}`, "latin1")],
  ])("%s", (_, bytes) => {
    expect(safetyErrorsIn([{ path: "data/settings", bytes }])).toMatchObject([
      { rule: "safety/secret", file: "data/settings", line: 2 },
    ]);
  });
});

test("a hidden character that falls by chance in compressed data is no error", () => {
  const compressed = Buffer.from(noise(200, "\x01\x02\x90\xc8\xf8abc"), "latin1");
  const bytes = Buffer.concat([Buffer.from("%PDF-1.7\n".repeat(600)), compressed, Buffer.from("\u202e"), compressed]);
  expect(safetyErrorsIn([{ path: "chart.pdf", bytes }])).toEqual([]);
});

test.each([
  ["a name", withFrontmatter(`name: ${TOKEN}`, DESCRIPTION_LINE)],
  ["a long name", withFrontmatter(`name: ${"a ".repeat(32)}${TOKEN}`, DESCRIPTION_LINE)],
  ["a key", withKeys("metadata:", `  ${TOKEN}: 1`)],
  ["an alias", withKeys(`a: *${TOKEN}`)],
  ["a host's key", withKeys(`effort: ${TOKEN}`)],
  ["a link", `See [it](docs/${TOKEN}.md) and [that](../${TOKEN}.md).`],
  ["a side-car", withFiles({ "skill.yaml": `files: [${TOKEN}]` })],
  ["the config", withConfig(`rules:\n  ${TOKEN}: off\npaths: [tides, ${TOKEN}]`)],
  ["a folder", { [`${TOKEN}/SKILL.md`]: skillText(DESCRIPTION_LINE) }],
])("no finding prints a secret that is in %s", async (_, example) => {
  const findings = await lintExample(example);
  expect(findings.filter(({ rule }) => rule !== "safety/secret")).not.toEqual([]);
  const words = findings.map(({ message, hint }) => `${message} ${hint}`).join("\n");
  expect(words.toLowerCase()).not.toContain(TOKEN.slice(4, 12).toLowerCase());
});
