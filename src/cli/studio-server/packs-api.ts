import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { packStore } from "#pack-store";
import { BenchwrightError } from "../../core/error.ts";
import { assetsUrl } from "../../files/home.node.ts";
import { installPack, LICENSE } from "../../files/packs/install.ts";
import { installedPackNames } from "../../files/packs/installed.ts";
import { LARGEST_ZIP_BYTES, requirePack, zipListing } from "../../files/packs/listing.ts";
import { packNamed, readPackIndex } from "../../files/packs/packs.ts";
import { sendJson } from "./api.ts";

export const PACKS_ROUTE = "/api/packs";

/** Lets the page and the evaluator share a pack, whichever of them has it first. */
export async function answerPacks(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://studio");
  const name = pathname.slice(PACKS_ROUTE.length + 1);
  if (request.method === "GET" && name === "") {
    sendJson(response, 200, { format: 1, installed: await installedPackNames(), assets_url: assetsUrl() });
  } else if (request.method === "GET") {
    const [pack, path] = [packNamed(name), searchParams.get("path") ?? ""];
    const isOwn = path === LICENSE || (await readPackIndex(pack)).has(path);
    const bytes = isOwn ? await packStore.read(pack, path) : undefined;
    response.writeHead(bytes ? 200 : 204, { "content-type": "application/octet-stream" }).end(bytes);
  } else if (request.method === "PUT") {
    const pack = packNamed(name);
    if (!(Number(request.headers["content-length"]) <= LARGEST_ZIP_BYTES))
      throw new BenchwrightError("too-large", `A pack needs a stated length of at most ${LARGEST_ZIP_BYTES} bytes.`);
    await installPack(pack, await requirePack(pack, zipListing("The page's copy", await buffer(request))));
    response.writeHead(204).end();
  } else throw new BenchwrightError("bad-method", "Use GET, or PUT with a pack's zip.");
}
