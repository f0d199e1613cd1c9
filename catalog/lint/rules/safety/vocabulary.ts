import { re } from "../../../base/regexp.ts";

// The parts that several rules' patterns share.

/** More of the same command, over any continued lines. */
export const ARGUMENTS = /(?:[^\n|;`\\]|\\[\s\S]){0,300}?/;
/** More of the same pipeline. */
export const PIPELINE = /(?:[^\n;`\\]|\\[\s\S]){0,300}?/;
/** More of the same sentence, which may be wrapped. */
export const CLAUSE = /(?:[^\n.!?|]|\.(?=\S)|\n(?=[a-z ])){0,80}?/;
export const LONG_CLAUSE = /(?:[^\n.!?|]|\.(?=\S)|\n(?=[a-z ])){0,160}?/;
export const GAP = /[\s*_]{1,8}/;
export const HOME = /~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE/;

const LAUNCHER = /(?:sudo(?: -u \w{1,20}| -\w{1,4}){0,3} |env |\w{1,30}=\S{0,40} ){0,3}(?:\/[\w/]{1,20}\/)?(?:env )?/;
export const SHELL = /(?:ba|z|k|da|fi)?sh/;
export const INTERPRETER = /python[\d.]{0,4}|node|perl|ruby|php/;

/** A pipe into something that runs its input. `| python -m json.tool` only reads it. */
export const PIPE_TO_RUN = re`
  (?<!\|)\|\s{0,8}(?:\\\n\s{0,12})?${LAUNCHER}
  (?:(?:${SHELL}|iex|invoke-expression|pwsh|powershell)(?![\w.-]| -c| [\w./]{1,60}\.sh| \|\n)
  |${INTERPRETER}(?: -(?![\w-])|[ \t]{0,4}(?:[\n;)"'\x60#&]|$)))`;

export const DOWNLOADERS = "curl wget iwr irm invoke-webrequest invoke-restmethod";
export const SENDERS = /\b(?:curl|wget|nc|ncat|netcat|socat|iwr|irm|invoke-webrequest|invoke-restmethod)\b/;
const REMOTE_URL = /(?:https?|ftp):\/\/(?!localhost\b|127\.|0\.0\.0\.0|\[::1\])/;
export const ADDRESS = re`
  ${REMOTE_URL}|\w@[\w-]{1,60}\.\w|\w\.(?:com|net|org|io|dev|xyz|example|invalid|test)\b
  |(?:my|our|this|following|external|remote) (?:server|endpoint|url|webhook|address)`;
export const DESTINATION = re`\bto:?${GAP}(?:\w{1,12}:? ){0,4}[^\s]{0,60}?${ADDRESS}`;

/** A call in a script that sends a request. */
export const REQUEST_CALLS = "fetch requests httpx axios urlopen urllib";
export const CALL_ARGUMENTS = /(?:\.\w{1,12}){0,2}\((?:[^;\n]|\n(?=[ \t])){0,300}?/;

/** Where people keep credentials that belong to no one project. */
export const CREDENTIAL_PATH = re`
  \.ssh(?:[/\\"', ]{1,5}(?:id_(?![\w-]{1,40}\.pub)|\*)|[/\\]?(?=[\s"'\x60)]|$))
  |\.aws(?:[/\\"', ]{1,5}(?:credentials|\*)|[/\\]?(?=[\s"'\x60)]|$))
  |\.gnupg|[/\\"']\.netrc|\.git-credentials|\.pypirc|\.pgpass|${HOME}[/\\]\.npmrc
  |\.kube[/\\]config|\.docker[/\\]config\.json|\.config[/\\](?:gcloud|gh[/\\]hosts)|\.azure[/\\]\w{0,12}token
  |\.claude[/\\]\.credentials|\.codex[/\\]auth\.json|\/etc\/shadow|Library\/Keychains|[/\\]Login\\? Data|wallet\.dat
  |\.vault-token|[/\\]Default[/\\](?:Network[/\\])?Cookies|[/\\](?:logins\.json|key4\.db|cookies\.sqlite)`;
