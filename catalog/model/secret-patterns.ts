// Our own patterns, since secretlint would take over half of the time allowed for lint: see docs/rules.md.

/** Credentials that their issuers made recognisable. Every quantifier is bounded, so a scan is linear. */
const TOKENS: Record<string, RegExp> = {
  "an AWS access key": /(?:AKIA|ASIA)[A-Z0-9]{16}/,
  "an AWS secret key": /(?:aws_|AWS_)?(?:secret_access_key|SECRET_ACCESS_KEY|[sS]ecretAccessKey)["' :=]{1,6}[\w/+]{40}/,
  "a GitHub token": /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{70,255}/,
  "a GitLab token": /gl(?:pat|dt|rt|ptt)-[\w-]{20,255}/,
  "an Anthropic key": /sk-ant-[\w-]{46,255}/,
  "an OpenRouter key": /sk-or-v1-[0-9a-f]{64}/,
  "an OpenAI key": /sk-(?:proj|svcacct|admin)-[\w-]{40,255}|sk-[A-Za-z0-9]{48}/,
  "a Slack token": /xox[abeprs]-\d{1,16}-[A-Za-z0-9-]{20,255}|xapp-\d-[A-Za-z0-9-]{40,255}/,
  "a Slack webhook": /hooks\.slack\.com\/services\/T[A-Z0-9]{7,12}\/B[A-Z0-9]{7,12}\/[A-Za-z0-9]{24}/,
  "a Discord webhook": /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,80}/,
  "a Stripe key": /[sr]k_live_[A-Za-z0-9]{24,255}/,
  "a Google API key": /AIza[\w-]{35}/,
  "a Google OAuth secret": /GOCSPX-[\w-]{28}/,
  "an Azure storage key": /AccountKey=[A-Za-z0-9+/]{86}==/,
  "an npm token": /npm_[A-Za-z0-9]{36}/,
  "a PyPI token": /pypi-AgE[\w-]{60,400}/,
  "a Hugging Face token": /hf_[A-Za-z0-9]{34}/,
  "a Groq key": /gsk_[A-Za-z0-9]{52}/,
  "an xAI key": /xai-[A-Za-z0-9]{80}/,
  "a SendGrid key": /SG\.[\w-]{22}\.[\w-]{43}/,
  "a Shopify token": /shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}/,
  "a DigitalOcean token": /do[opr]_v1_[0-9a-f]{64}/,
  "a Docker Hub token": /dckr_pat_[\w-]{27}/,
  "a Databricks token": /dapi[0-9a-f]{32}/,
  "a Linear key": /lin_api_[A-Za-z0-9]{40}/,
  "a Notion token": /ntn_\d{11}[A-Za-z0-9]{35}/,
  "a Grafana token": /glsa_[A-Za-z0-9]{32}_[0-9a-f]{8}/,
  "a Vault token": /hv[sb]\.[\w-]{90,400}/,
  "an Atlassian token": /ATATT3[\w=-]{150,400}/,
  "a Telegram bot token": /(?:bot)?\d{8,10}:AA[\w-]{33}/,
  "a Perplexity key": /pplx-[A-Za-z0-9]{48}/,
  "a Replicate token": /r8_[A-Za-z0-9]{37}/,
  "an NVIDIA key": /nvapi-[\w-]{64}/,
  "a Supabase token": /sbp_[0-9a-f]{40}/,
  "a Sentry token": /sntry[su]_[\w+/=]{64,400}/,
  "a Postman key": /PMAK-[0-9a-f]{24}-[0-9a-f]{34}/,
  "a Figma token": /figd_[\w-]{40}/,
  "a Doppler token": /dp\.(?:pt|sa|ct)\.[A-Za-z0-9]{40,44}/,
  "a Tailscale key": /tskey-[a-z]{3,8}-[A-Za-z0-9]{8,20}-[A-Za-z0-9]{30,64}/,
  "a 1Password token": /ops_eyJ[\w+/-]{200,2000}/,
  "an age key": /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
};

const KINDS = Object.keys(TOKENS);
const ANY_TOKEN = Object.values(TOKENS)
  .map(({ source }) => `(${source})`)
  .join("|");
/** A token stands alone, or follows an escape such as `\n` or `%20`. Inside base64 it would be chance. */
const TOKEN = new RegExp(`(?:(?<![A-Za-z0-9+])|(?<=\\\\[nrt]|%[0-9A-F]{2}))(?:${ANY_TOKEN})(?![A-Za-z0-9])`, "g");

const FILLER_WORD =
  /example|sample|placeholder|redacted|changeme|replace|insert|dummy|secret_?key|token_?here|key_?here|revoked|expired|invalid|notreal|not_a_|foobar|testkey|demokey|accesskeyid/i;
const SHORT_FILLER_WORD = /your|YOUR|Your|fake|FAKE|Fake|TEST|[_-]test|xxxx|XXXX/;
/** Runs that people type and chance does not: fewer than one real token in 10,000 has any of them. */
const COUNTING =
  /([^A])\1{6}|A{12}|123456|987654|abcdef|a1b2c3|1a2b3c|qwerty|asdfgh|deadbeef|(?:abc123|123abc)(?:def|xyz|456)/i;
const WORDS = /[_-][a-z]{2,12}[_-][a-z]{2,12}[_-][a-z]{2,12}[_-][a-z]{2}/;
const MIN_DISTINCT = 7;
/** The key of Azure's storage emulator is the same everywhere, and printed in its manual. */
const PUBLISHED = /^AccountKey=Eby8vdM02xNO/;

export function isPlaceholder(value: string): boolean {
  if (FILLER_WORD.test(value) || SHORT_FILLER_WORD.test(value) || COUNTING.test(value)) return true;
  return new Set(value.slice(-24)).size < MIN_DISTINCT;
}

/** The real-looking tokens in a text. */
export function* tokensIn(text: string): Generator<{ offset: number; kind: string }> {
  for (let run = nextRun(text, 0); run; run = nextRun(text, run.end)) {
    const { start, end } = run;
    if (!MAY_BE_RANDOM.test(text.slice(start, end))) continue;
    const from = Math.max(0, start - MAX_LABEL);
    const passage = text.slice(from, end);
    for (let match = matchFrom(passage, 0); match; match = matchFrom(passage, match.index + match[0].length)) {
      const [token, ...groups] = match;
      const wasSeen = from + match.index + token.length <= start;
      if (wasSeen || WORDS.test(token) || isPlaceholder(token) || PUBLISHED.test(token)) continue;
      yield { offset: from + match.index, kind: KINDS[groups.indexOf(token)] as string };
    }
  }
}

/** `matchAll` would copy the whole pattern for each passage. */
function matchFrom(passage: string, offset: number): RegExpExecArray | null {
  TOKEN.lastIndex = offset;
  return TOKEN.exec(passage);
}

const MIN_RUN = 20;
/** Most runs are paths, hyphenated words or the lines of a table. */
const MAY_BE_RANDOM = /[A-Z0-9]/;
/** Of what can come before a token's run and still be part of it, such as `aws_secret_access_key = `. */
const MAX_LABEL = 32;
const IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/.=-]/.test(String.fromCharCode(code))));

/** Every token ends in a long run of such characters. Looking backwards from a stride ahead skips most of any prose. */
function nextRun(text: string, from: number): { start: number; end: number } | undefined {
  for (let start = from; start + MIN_RUN <= text.length; ) {
    let offset = start + MIN_RUN - 1;
    while (offset >= start && isInRun(text.charCodeAt(offset))) offset--;
    if (offset < start) {
      let end = start + MIN_RUN;
      while (end < text.length && isInRun(text.charCodeAt(end))) end++;
      return { start, end };
    }
    start = offset + 1;
  }
  return undefined;
}

const isInRun = (code: number) => code < 128 && IN_RUN[code] === 1;

const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{0,64}:)[^\s/@]{1,256}(?=@)/g;

/** Text with anything shaped like a credential taken out, real or not. */
export function withoutSecrets(text: string): string {
  const withoutTokens = nextRun(text, 0) ? text.replace(TOKEN, "[secret]") : text;
  return text.includes("://") ? withoutTokens.replace(URL_PASSWORD, "[secret]") : withoutTokens;
}

/** Whether plain data may be written to the cache. */
export function hasNoSecret(data: unknown): boolean {
  const text = JSON.stringify(data);
  return withoutSecrets(text) === text;
}
