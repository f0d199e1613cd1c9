// The address of a git host's web page, as people copy it from a browser.
import { unescape as percentDecode } from "node:querystring";

/** What a page shows. Its address does not say where a branch's name ends and the path begins. */
export interface Page {
  refAndPath: string;
  /** Whether the ref is a branch or a tag, if the address says. */
  refType?: string;
}

interface PageSource {
  location: string;
  ref?: string;
  path?: string;
  page?: Page;
}

/** Each is matched against the host and path. `rest` is a ref followed by a path. */
const PAGES = [
  // GitLab, where a repository may lie in any number of groups.
  /^(?<repository>.+?)\/-\/(?<view>tree|blob|raw|blame|commits?|tags)\/(?<rest>.+)$/,
  /^(?<repository>raw\.githubusercontent\.com\/[^/]+\/[^/]+)\/(?:refs\/(?<refType>heads|tags)\/)?(?<rest>.+)$/,
  // Gitea and Forgejo.
  /^(?<repository>(?:[^/]+\/){2,3}?[^/]+)\/(?<view>src|raw|commits)\/(?:(?<refType>branch|tag)|commit)\/(?<rest>.+)$/,
  /^(?<repository>bitbucket\.org\/[^/]+\/[^/]+)\/(?:src|branch|commits)(?:\/(?<rest>.+))?$/,
  // GitHub. On a host that is known to be GitLab, these words are names of groups.
  /^(?![^/]*gitlab)(?<repository>[^/]+\/(?:[^/]+\.git|[^/]+\/[^/]+))\/(?<view>tree|blob|raw|blame|commits?|releases\/tag)\/(?:refs\/(?<refType>heads|tags)\/)?(?<rest>.+)$/,
];

const BITBUCKET_SERVER =
  /^(?<host>.+?)\/(?<kind>projects|users)\/(?<owner>[^/]+)\/repos\/(?<name>[^/]+)(?:\/browse(?<path>\/.*)?)?$/;

/** The repository, ref and folder that a page shows. Undefined for any other location. */
export function parsePageUrl(location: string): PageSource | undefined {
  const url = /^https?:/i.test(location) ? URL.parse(location) : null;
  if (!url || /\.git\/?$/i.test(url.pathname) || isManifestPath(url)) return undefined;
  const address = url.host + url.pathname.replace(/\/+$/, "");
  const query = url.searchParams;
  const credentials = /^[^/]+\/\/([^/]*@)/.exec(url.href)?.[1] ?? "";
  const repositoryAt = (at: string) =>
    `${url.protocol}//${credentials}${at.replace(/^raw\.githubusercontent/, "github")}`;

  // Azure DevOps and Bitbucket Server put the ref in the query.
  if (/\/_git\/[^/]+$/.test(address) && url.search) {
    const ref = query.get("version")?.replace(/^G[BTC]/, "");
    return { location: repositoryAt(address), ref, path: folderOf(query.get("path") ?? "") };
  }
  const { host, kind, owner, name, path = "" } = BITBUCKET_SERVER.exec(address)?.groups ?? {};
  if (name && address.includes("/browse")) {
    const repository = repositoryAt(`${host}/scm/${kind === "users" ? "~" : ""}${owner}/${name}.git`);
    return { location: repository, ref: query.get("at") ?? undefined, path: folderOf(percentDecode(path)) };
  }

  const { repository, view, refType, rest } = PAGES.map((page) => page.exec(address)).find(Boolean)?.groups ?? {};
  // A repository's front page, scrolled to a heading of its README.
  if (!repository) return query.has("tab") ? { location: repositoryAt(address) } : undefined;
  if (!rest) return { location: repositoryAt(repository) };
  const type = (refType ?? query.get("ref_type"))?.replace("branch", "heads").replace(/^tag$/, "tags");
  const [first, ...others] = percentDecode(rest).split("/");
  const refAndPath = [first, folderOf(others.join("/"), /^(blob|raw|blame)$/.test(view ?? ""))]
    .filter(Boolean)
    .join("/");
  return { location: repositoryAt(repository), page: { refAndPath, refType: type } };
}

/** Any JSON file can be a catalog's manifest, unless a forge is showing it as a page. */
function isManifestPath({ hostname, pathname }: URL): boolean {
  const isPage = !hostname.startsWith("raw.") && /\/(blob|blame|browse|src\/(branch|tag|commit))\/.*\//.test(pathname);
  return /\.json$/i.test(pathname) && (!isPage || pathname.endsWith("/manifest.json"));
}

/** A link to a file means the folder that holds it, and one to a plugin's manifest means the plugin. */
function folderOf(path: string, isFileView = false): string | undefined {
  const file = isFileView ? /(^|\/)([^/]+\.\w+|[A-Z]+)$/ : /(^|\/)[^/]+\.(md|json|ya?ml)$/i;
  const folder = path.replace(file, "").replace(/(^|\/)\.\w+-plugin$/, "");
  return folder.replace(/^\/+|\/+$/g, "") || undefined;
}
