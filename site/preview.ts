import type { Catalog } from "../catalog/model/catalog.ts";
import { releasesOf } from "../catalog/model/resolve.ts";
import { reachableFilesOf } from "../catalog/model/shared-files.ts";
import { publishChannels } from "../catalog/publish/channels/index.ts";
import { publishContent } from "../catalog/publish/content.ts";
import { zipOf } from "../catalog/publish/zip.ts";
import { FILES_URL } from "../schema/content-url.ts";
import { rawUrl } from "./content/images.ts";
import { NOT_FOUND, zipPath } from "./paths.ts";
import { renderTemplate } from "./render/astro.ts";
import { dataFiles } from "./render/data-files.ts";
import { frameOf } from "./render/frame.ts";
import type { Page } from "./render/page.ts";
import { localsOf, pagesOf } from "./render/pages.ts";
import { startIndexing } from "./search/pagefind-index.ts";
import { type Site, siteOf } from "./site.ts";

type Body = Uint8Array | string;

/** "folder" is for the address of a page that lacks its closing slash. */
export type Answer = { status: number; body: Body; isPage: boolean } | "folder";

const FOR_PROGRAMS = /\.(json|txt|bin|zip)$/;

/** What a build of one catalog would hold. Each part is made when it is first asked for. */
export class Preview {
  readonly revision: string;
  readonly url: string;
  readonly #catalog: Catalog;
  #site: Promise<{ site: Site; pages: Map<string, Page> }> | undefined;
  #searchFiles: Promise<Map<string, Body>> | undefined;
  #published: Promise<Map<string, Body>> | undefined;

  constructor(catalog: Catalog, url: string) {
    this.revision = catalog.revision;
    this.url = url;
    // A source may be a manifest, whose archives and folder of files are its own.
    const unzipped = <Any>(release: Any) => ({ ...release, archive: undefined });
    const skills = catalog.skills.map((skill) => ({ ...unzipped(skill), releases: skill.releases?.map(unzipped) }));
    this.#catalog = catalog.withManifest({ ...catalog.manifest, url, skills, filesUrl: FILES_URL });
  }

  async answer(path: string): Promise<Answer> {
    this.#site ??= siteOf(this.#catalog, { isLive: true }).then((site) => ({ site, pages: pagesOf(site) }));
    const { site, pages } = await this.#site;
    if (path !== "" && pages.has(`${path}/`)) return "folder";
    const body = site.assets.files.get(path) ?? (await (dataFiles.get(path)?.(site) ?? this.#file(path)));
    if (body !== undefined) return { status: 200, body, isPage: false };
    const page = pages.get(path) ?? (pages.get(NOT_FOUND) as Page);
    return {
      status: page.path === NOT_FOUND ? 404 : 200,
      body: await renderTemplate(await localsOf(site, frameOf(site), page)),
      isPage: true,
    };
  }

  async #file(path: string): Promise<Body | undefined> {
    if (/^(pagefind|search)\//.test(path)) {
      this.#searchFiles ??= startIndexing(this.#catalog).then(({ finished }) => finished);
      return (await this.#searchFiles).get(path);
    }
    if (!FOR_PROGRAMS.test(path)) return undefined;
    const content = await this.#content(path);
    if (content) return content;
    this.#published ??= this.#publish();
    return (await this.#published).get(path);
  }

  /** What pages link to is read from the source, with no wait for the whole catalog to be published. */
  async #content(path: string): Promise<Body | undefined> {
    const { skills, manifest } = this.#catalog;
    const releases = skills.flatMap(releasesOf);
    const zipped = releases.find((release) => zipPath(release) === path);
    if (zipped) return zipOf(await this.#catalog.readFiles(zipped.files));
    const files = [...releases.flatMap(reachableFilesOf), manifest.logo];
    const file = files.find((candidate) => candidate && rawUrl(candidate, "") === path);
    return file && this.#catalog.readFile(file);
  }

  async #publish(): Promise<Map<string, Body>> {
    const files = new Map<string, Body>();
    const output = { write: (path: string, body: Body) => void files.set(path, body) };
    await publishChannels(await publishContent(this.#catalog, output, {}), output);
    return files;
  }
}
