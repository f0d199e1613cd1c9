import type { CacheHint, Server, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { LiveView } from "../../catalog/live/index.ts";
import type { Service } from "../tool.ts";

export const SKILLS_EXTENSION = "io.modelcontextprotocol/skills";

const cursor = z.string().optional();
const LIST = { params: z.looseObject({ cursor }) };
const GET = { params: z.looseObject({ uri: z.string() }) };
const DIRECTORY = { params: z.looseObject({ uri: z.string(), cursor }) };

const TEMPLATE = {
  name: "skill-file",
  uriTemplate: "skill://{+path}",
  description: "A skill's id, then a file's path.",
};

/** Most hosts never call the extension, so none of it is loaded until one does. */
const methods = () => import("./methods.ts");

/** The ids that a host which reads the extension shows its model. */
export async function idsShownByExtension(live: LiveView, service: Service): Promise<string[]> {
  return (await methods()).firstIds(live, service);
}

interface ExtensionOptions {
  /** Goes on the extension's own results. The SDK marks the standard ones. */
  hint?: CacheHint;
  onList(): void;
  serviceFor(request: ServerContext): Service;
}

/** Adds the Skills extension (SEP-2640). */
export function serveSkills(server: Server, live: LiveView, { hint, onList, serviceFor }: ExtensionOptions): void {
  // Hosts ask for this on connecting and may show it to the model, so it must not grow with the catalog.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [TEMPLATE] }));
  server.setRequestHandler("resources/read", async ({ params }, request) => {
    const { readResource } = await methods();
    return live.use((catalog) => readResource(catalog, params.uri, serviceFor(request)));
  });
  server.setRequestHandler("skills/list", LIST, async ({ cursor }, request) => {
    onList();
    const { listSkills } = await methods();
    return { ...(await listSkills(live, cursor, serviceFor(request))), ...hint };
  });
  server.setRequestHandler("skills/get", GET, async ({ uri }, request) => {
    const { getSkill } = await methods();
    return { ...(await live.use((catalog) => getSkill(catalog, uri, serviceFor(request)))), ...hint };
  });
  server.setRequestHandler("resources/directory/read", DIRECTORY, async ({ uri, cursor }) => {
    const { readDirectory } = await methods();
    return { ...readDirectory(live.current, uri, cursor), ...hint };
  });
}
