import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { BenchwrightError } from "../../core/error.ts";
import { sendJson } from "./api.ts";
import { type Folder, LARGEST_FILE } from "./folder.ts";

export const FOLDER_ROUTE = "/api/folder";

/** Lists, reads, writes and renames in `folder`. */
export async function answerFolder(folder: Folder, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const query = new URL(request.url ?? "", "http://studio").searchParams;
  const [path, to] = [query.get("path"), query.get("to")];
  if (request.method === "GET" && path === null) {
    sendJson(response, 200, { format: 1, ...(await folder.list()) });
  } else if (request.method === "GET" && path !== null) {
    const file = folder.read(path);
    if (!file) throw new BenchwrightError("missing-file", `${path} is not in the folder.`);
    response.writeHead(200, { "content-type": "application/octet-stream", etag: file.stamp }).end(file.bytes);
  } else if ((request.method === "PUT" || request.method === "DELETE") && path !== null) {
    if (request.method === "PUT" && !(Number(request.headers["content-length"]) <= LARGEST_FILE))
      throw new BenchwrightError("too-large", `${path} needs a stated length of at most ${LARGEST_FILE} bytes.`);
    const bytes = request.method === "PUT" ? await buffer(request) : undefined;
    // Without `if-match` the file must be new, so no request overwrites what its sender has not seen.
    response.writeHead(204, { etag: folder.write(path, bytes, request.headers["if-match"]) }).end();
  } else if (request.method === "POST" && path !== null && to !== null) {
    folder.move(path, to);
    response.writeHead(204).end();
  } else throw new BenchwrightError("bad-method", 'Use GET, PUT or DELETE with "path", or POST with "path" and "to".');
}
