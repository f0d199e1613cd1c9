export const SCP_FORM = /^(?:[^@/\s]+@)?([^:/\\\s]{2,}):(?!\/\/)(.+)$/;

/** What hosts use to pick a file. Any other parameter of a query may be a secret. */
const PLAIN_PARAMETER = /^(ref|ref_type|branch|at|path|job|v|version|api-version|raw|alt|format|inline|download|dl)$/i;

export const isUrl = (location: string) => location.includes("://") || SCP_FORM.test(location);

/** A remote as it may be published: without credentials, and never a path on this machine. */
export function publicRemote(remote: string): string | undefined {
  if (SCP_FORM.test(remote) && !remote.includes("://")) return withoutCredentials(remote);
  const url = URL.parse(remote);
  return url && /^(https?|ssh|git):$/.test(url.protocol) ? withoutCredentials(remote) : undefined;
}

/** A location fit to show or store. Only SSH has a user name that is not a secret. */
export function withoutCredentials(location: string): string {
  if (!location.includes("://")) return location.replace(/^([^@/\\:\s]{2,}):[^@/\\]+(?=@[^/]+:)/, "$1");
  const url = URL.parse(location);
  // A password with a bare `/` or `#` in it is what most often makes a URL invalid.
  if (!url) return location.replace(/:\/\/.*@/s, "://").replace(/\?.*/s, "");
  const secrets = secretParametersOf(location);
  const hasSecretName = url.username !== "" && !url.protocol.includes("ssh");
  if (!hasSecretName && !url.password && secrets.length === 0) return location;
  url.password = "";
  if (hasSecretName) url.username = "";
  for (const name of secrets) url.searchParams.delete(name);
  return url.href;
}

/** The names of the query parameters that are never shown or stored. */
export function secretParametersOf(location: string): string[] {
  return [...(URL.parse(location)?.searchParams.keys() ?? [])].filter((name) => !PLAIN_PARAMETER.test(name));
}

/** Undefined for anything but http and https. */
export function webOriginOf(location: string): string | undefined {
  const url = URL.parse(location.replace(/^git\+/i, ""));
  return url && /^https?:$/.test(url.protocol) ? url.origin : undefined;
}

/** A host that has its web pages under the name that it has for ssh. Any other name may be an alias in ~/.ssh/config. */
const FORGE_HOST =
  /^((github|gitlab)\.com|(bitbucket|codeberg)\.org|[\w-]+\.ghe\.com|(github|gitlab|gitea|forgejo)\.(?!com\.)([\w-]+\.)+[a-z]{2,})$/;

/** The web page of a repository. Undefined where it would be a guess. */
export function webUrlOf(remote: string): string | undefined {
  const url = normalRemote(remote);
  if (webOriginOf(remote)) return url;
  // These take ssh on port 443.
  const page = url?.replace(/^https:\/\/(ssh\.(?=github\.com\/)|altssh\.)/, "https://");
  return page && FORGE_HOST.test(URL.parse(page)?.hostname ?? "") ? page : undefined;
}

/** One spelling for a repository's http and ssh addresses, to compare or name it by. It need not be a web page. */
export function normalRemote(remote: string): string | undefined {
  const scp = remote.includes("://") ? null : SCP_FORM.exec(remote);
  const url = URL.parse(scp ? `ssh://${scp[1]}/${scp[2]?.replace(/^\//, "")}` : remote);
  if (!url || !/^(https?|ssh|git):$/.test(url.protocol)) return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname}`;
  return origin + url.pathname.replace(/(\.git)?\/*$/, "");
}
