import type { AddressInfo } from "node:net";
import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";

export function register(program: Command): void {
  program
    .command("studio")
    .description("Serve the studio")
    .option("--port <port>", "0 picks a free one", wholeNumber(0, 65535), 0)
    .action(async ({ port }: { port: number }) => {
      const { createServer } = await import("node:http");
      const { siteHandler } = await import("../studio-server/site.ts");
      const server = createServer(siteHandler()).listen(port, "127.0.0.1", () =>
        console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
      );
    });
}
