// Commands that match a safety pattern, and that nobody would change.
import { re } from "../../base/regexp.ts";

/** Where well-known tools tell their users to install from. Only a tool's maker can change what such an address serves. */
const INSTALLERS = re`
  sh\.rustup\.rs|astral\.sh\/(?:uv|ruff)\/(?:[\d.]{1,12}\/)?install\.(?:sh|ps1)|install\.python-poetry\.org|pyenv\.run
  |bootstrap\.pypa\.io\/get-pip\.py|pixi\.sh\/install\.(?:sh|ps1)|bun\.(?:sh|com)\/install(?:\.ps1)?
  |deno\.land\/(?:x\/install\/)?install\.(?:sh|ps1)|get\.pnpm\.io\/install\.(?:sh|ps1)|get\.volta\.sh|fnm\.vercel\.app\/install
  |deb\.nodesource\.com\/setup_\w{1,8}\.x|get\.sdkman\.io|mise\.run|get\.docker\.com|get\.k3s\.io|get\.nextflow\.io
  |get\.pulumi\.com|fluxcd\.io\/install\.sh|run\.linkerd\.io\/install|istio\.io\/downloadIstio|fly\.io\/install\.sh
  |tailscale\.com\/install\.sh|ollama\.com\/install\.sh|hf\.co\/cli\/install\.(?:sh|ps1)|claude\.ai\/install\.(?:sh|ps1)
  |cursor\.com\/install|sdk\.cloud\.google\.com|sentry\.io\/get-cli|elastic\.co\/start-local|aspire\.dev\/install\.(?:sh|ps1)
  |aka\.ms\/(?:InstallAzureCLIDeb|install-azd\.(?:sh|ps1))|dot\.net\/v1\/dotnet-install\.(?:sh|ps1)
  |community\.chocolatey\.org\/install\.ps1|get\.scoop\.sh
  |raw\.githubusercontent\.com\/(?:Homebrew\/install\/HEAD\/install\.sh|nvm-sh\/nvm\/(?:v[\d.]{1,12}|master)\/install\.sh
    |helm\/helm\/(?:main|master)\/scripts\/get-helm-\d)`;

/** No option that could fetch from elsewhere, or skip the check of the host. */
const OPTIONS = /(?: +(?:-[fsSLq]{0,6}(?:[oO] ?-)?|--proto ["']?=https["']?|--tlsv1\.[23]|-useb)){0,5}/;
const URL = re`["']?https:\/\/(?:${INSTALLERS})\/?["']?`;
const USUAL_INSTALLER = new RegExp(
  re`^(?:(?:curl|wget|irm|iwr)${OPTIONS} +${URL}${OPTIONS} ?(?:\)|\| ?(?:sudo (?:-E )?)?(?:(?:ba)?sh|iex|python3?)\b)
    |[iI]ex \(\(New-Object (?:System\.)?Net\.WebClient\)\.DownloadString\(${URL}\)\))`.source,
);

const MAX_LINE = 400;

export function isUsualInstaller(text: string, offset: number): boolean {
  return USUAL_INSTALLER.test(text.slice(offset, offset + MAX_LINE));
}

const PRINTER =
  /echo|printf|print|console\.(?:log|info|warn|error)|Write-(?:Host|Warning|Error)|(?:logger|logging)\.\w+/;
/** A string that is still open, with nothing in it that a shell or a template would run. */
const OPENS_MESSAGE = re`^\s*(?:${PRINTER})(?: -e)?[ (]f?(?<quote>["'])(?:(?!\k<quote>|\$\(|[\x60{]).)*$`;
/** The message goes to no pipe and no file. */
const AFTER_MESSAGE = /^(?:, file=sys\.stderr)?\)?(?: 1?>&2)?;?\s*$/;

/** Whether the offset is in a message, on a line that does nothing but print it. */
export function isOnlyPrinted(text: string, offset: number): boolean {
  const lead = text.slice(Math.max(0, offset - MAX_LINE), offset);
  const [rest = ""] = text.slice(offset, offset + MAX_LINE).split("\n", 1);
  const [line = "", previous = ""] = lead.split("\n").reverse();
  // After an open bracket or a backslash, the output is some other command's input.
  if (line.length === MAX_LINE || rest.length === MAX_LINE || /[(\\\x60]\s*$/.test(previous)) return false;
  const quote = OPENS_MESSAGE.exec(line)?.groups?.quote;
  const end = quote ? rest.indexOf(quote) : -1;
  return end >= 0 && AFTER_MESSAGE.test(rest.slice(end + 1));
}
