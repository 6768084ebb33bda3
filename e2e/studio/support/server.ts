import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI, scratchFolder } from "../../support/cli.ts";

export const HARNESS_TOKEN = "harness-token-of-the-studio-tests";

/** Starts the built command line and waits for the address that it prints. */
export async function startServer(args: string[], env: object = {}, cli = CLI) {
  const child = spawn(process.execPath, [cli, ...args], {
    env: { ...process.env, BENCHWRIGHT_HOME: scratchFolder(), BENCHWRIGHT_HARNESS_TOKEN: HARNESS_TOKEN, ...env },
  });
  const exited = once(child, "exit");
  let [printed, logged] = ["", ""];
  child.stderr.on("data", (chunk) => (logged += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      printed += chunk;
      const address = /(http:\/\/\S+)\s/.exec(printed);
      if (address) resolve(address[1]);
    });
    exited.then(() => reject(new Error(`benchwright ${args.join(" ")} ended: ${printed}${logged}`)));
  });
  return {
    url,
    origin: new URL(url).origin,
    async stop() {
      child.kill();
      await exited;
    },
  };
}
