// The proxy variables, read as curl reads them, so that a manifest takes the same way as git. proxy-from-env does not:
// to it, no_proxy=example.com covers no sub-domain, and an address range nothing.
import type { Agent } from "node:http";
import { BlockList, isIP } from "node:net";
import { getOrAdd } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";

export interface ProxySetting {
  url: URL;
  /** For messages: its address without credentials, and the variable that names it. */
  label: string;
}

const agents = new Map<string, Agent>();

export function proxyFor({ protocol, hostname }: URL): ProxySetting | undefined {
  // HTTP_PROXY in capitals is not read, by git either: under CGI a request's header can set it.
  const names = [
    ...(protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy"]),
    "all_proxy",
    "ALL_PROXY",
  ];
  // One that is set and empty means no proxy, as it does to git.
  const name = names.find((each) => process.env[each] !== undefined);
  const value = name && process.env[name]?.trim();
  if (!value || isExempt(hostname.replace(/^\[|[\].]$/g, ""))) return undefined;
  // A login such as CORP\me:50%off is typed without escapes.
  const escaped = value.replace(/\\|%(?![0-9a-f]{2})/gi, encodeURIComponent);
  const url = URL.parse(escaped.includes("://") ? escaped : `http://${escaped}`);
  if (!url || !/^(https?|socks(4a?|5h?)?):$/.test(url.protocol)) {
    throw new UserError(`${name} does not name a proxy; give one such as http://proxy.example.com:3128.`);
  }
  return { url, label: `the proxy ${url.host} that ${name} names` };
}

/** For a message, to follow the address that failed. */
export function viaProxy(url: URL | null): string {
  const proxy = url?.protocol.startsWith("http") && proxyFor(url);
  return proxy ? `, asked through ${proxy.label},` : "";
}

function isExempt(host: string): boolean {
  const entries = (process.env.no_proxy || process.env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  return entries.some((entry) => {
    const name = entry.replace(/^\*?\.|\.$/g, "");
    return entry === "*" || (isIP(host) ? isInRange(host, name) : `.${host}`.endsWith(`.${name}`));
  });
}

/** A range is an address, or one with a prefix length such as 10.0.0.0/8. */
function isInRange(address: string, range: string): boolean {
  const [family, maxBits] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const [, network = "", bits = maxBits] = /^\[?([^/\]]*)\]?(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(bits) > maxBits) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

/** The agents are loaded only when there is a proxy. */
export async function agentFor({ url }: ProxySetting, { protocol }: URL): Promise<Agent> {
  const AgentClass = await agentClassFor(url, protocol);
  return getOrAdd(agents, protocol + url.href, () => new AgentClass(url, { keepAlive: protocol === "https:" }));
}

async function agentClassFor(proxy: URL, protocol: string) {
  if (proxy.protocol.startsWith("socks")) return (await import("socks-proxy-agent")).SocksProxyAgent;
  if (protocol === "https:") return (await import("https-proxy-agent")).HttpsProxyAgent;
  return (await import("http-proxy-agent")).HttpProxyAgent;
}
