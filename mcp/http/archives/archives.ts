import type { IncomingMessage } from "node:http";
import QuickLRU from "quick-lru";
import { totalSize } from "../../../catalog/base/collections.ts";
import { digestOf, digestOfFiles, shortHash } from "../../../catalog/base/digest.ts";
import { ContentError, UserError } from "../../../catalog/base/errors.ts";
import { cached, type Unkeyed, unkeyed } from "../../../catalog/cache/cached.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import type { Layout } from "../../../catalog/model/disk-layout.ts";
import { limits } from "../../../schema/limits.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { pinned } from "../../replies/calls.ts";
import { servedLayoutOf } from "../../replies/restricted.ts";
import type { ArchiveLink, ArchiveLinker } from "../../tool.ts";
import { type AccessOptions, type Identity, isLoopback } from "../options.ts";
import { LINK_MINUTES, type LinkClaims, LinkTokens, linkSecretsOf } from "./link-tokens.ts";

const MAX_DIGESTS = 1000;
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/** Links to a zip of a skill with all that it needs. A link carries its own state, so any replica can answer it. */
export class Archives {
  readonly #url: string | undefined;
  readonly #tokens: LinkTokens | undefined;
  /** The digest of each recent archive, by the content that it holds. */
  readonly #digests = new QuickLRU<string, string>({ maxSize: MAX_DIGESTS });

  constructor(options: AccessOptions) {
    const secrets = linkSecretsOf(options);
    this.#url = options.url;
    this.#tokens = secrets.length > 0 ? new LinkTokens(secrets) : undefined;
  }

  /** Makes the links in the reply to one request. */
  linkerFor(request: IncomingMessage, identity: Identity): ArchiveLinker {
    return (catalog, skill) => this.#link(catalog, skill, this.#url ?? directEndpointOf(request), identity);
  }

  async claimsIn(token: string): Promise<LinkClaims | undefined> {
    return this.#tokens?.read(token);
  }

  async #link(
    catalog: Catalog,
    skill: Skill,
    endpoint: string | undefined,
    caller: Identity,
  ): Promise<ArchiveLink | undefined> {
    const layout = await servedLayoutOf(catalog, skill);
    if (!this.#tokens || !endpoint || totalSize(layout.files) > limits.linkedArchiveBytes) return undefined;

    const content = contentIdOf(layout);
    const digest = this.#digests.get(content) ?? digestOf(await zipOfLayout(catalog, skill, layout));
    this.#digests.set(content, digest);
    // One group for each restricted source is enough, and keeps the link short.
    const groups = [skill, ...layout.required.map((required) => required.skill)].flatMap(
      (each) => catalog.groupsOf(each)?.find((group) => caller.groups.includes(group)) ?? [],
    );
    const token = await this.#tokens.create({
      skill: pinned(skill),
      content,
      groups: groups.length > 0 ? [...new Set(groups)] : undefined,
      sub: caller.subject,
    });
    return { url: `${endpoint}/archive?token=${token}`, digest, folder: layout.folder, minutes: LINK_MINUTES };
  }
}

/** The archive that a link names, if this catalog still publishes every file of it. */
export async function archiveIn(catalog: Catalog, claims: LinkClaims): Promise<Uint8Array> {
  try {
    const skill = catalog.resolve(claims.skill);
    const layout = await servedLayoutOf(catalog, skill);
    if (contentIdOf(layout) === claims.content) return await zipOfLayout(catalog, skill, layout);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  // A ContentError makes the server refresh, in case the replica that made the link is ahead of this one.
  throw new ContentError("This archive is no longer available. Load the skill again.");
}

const contentIdOf = ({ files }: Layout) => shortHash(digestOfFiles(files));

/** The same files give the same bytes, so the digest from one replica holds for a download from another. */
function zipOfLayout(catalog: Catalog, skill: Skill, { files }: Layout): Promise<Uint8Array> {
  return cached(verifiedZip, { skill: { ...skill, digest: digestOfFiles(files), files }, catalog: unkeyed(catalog) });
}

async function verifiedZip({ skill, catalog }: { skill: Skill; catalog: Unkeyed<Catalog> }): Promise<Uint8Array> {
  const [{ zipOf }, { verifiedFiles }] = await Promise.all([
    import("../../../catalog/publish/zip.ts"),
    import("../../../catalog/install/fetch/verify.ts"),
  ]);
  return zipOf(await verifiedFiles(catalog.value, skill));
}

/** Behind a proxy, the scheme and the path that clients use are unknown, and a guess could send a link in the clear. */
function directEndpointOf({
  headers,
  originalUrl = "/mcp",
}: IncomingMessage & { originalUrl?: string }): string | undefined {
  const url = URL.parse(`http://${headers.host}`);
  const isDirect = url && isLoopback(url.hostname) && !PROXY_HEADERS.some((name) => name in headers);
  // Express takes the path that we are mounted at out of `url`, and keeps it in `originalUrl`.
  return isDirect ? url.origin + new URL(originalUrl, url).pathname.replace(/\/$/, "") : undefined;
}
