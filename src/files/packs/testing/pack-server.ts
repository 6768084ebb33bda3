import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Pack } from "../packs.ts";

/**
 * Stands in for GitHub's server of single files, on loopback. `read` gets a path in the pack, or `LICENSE`, and may
 * answer through `response` itself by returning `null`.
 */
export async function servePack(
  pack: Pack,
  read: (path: string, response: ServerResponse) => Uint8Array | undefined | null,
) {
  const top = `/${pack.repository}/${pack.commit}/`;
  const server = createServer((request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    const url = decodeURI(request.url ?? "");
    const root = url === `${top}LICENSE` ? top : `${top}${pack.folder}/`;
    const bytes = url.startsWith(root) ? read(url.slice(root.length), response) : undefined;
    if (bytes !== null) response.writeHead(bytes ? 200 : 404).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
