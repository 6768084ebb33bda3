import { spawn } from "node:child_process";
import { once } from "node:events";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { CLI, scratchFolder } from "../../support/cli.ts";

export { expect };
export const HARNESS_TOKEN = "harness-token-of-the-studio-tests";

/** Starts the built command line and waits for the address that it prints. */
export async function startServer(args: string[], env: object = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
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

type Server = Awaited<ReturnType<typeof startServer>>;

/**
 * `studio` is one `benchwright studio` for all tests; each test has a new browser profile. A console error or an
 * uncaught exception in any page fails the test, unless it matches a pattern pushed to `expectedErrors`.
 */
export const test = base.extend<{ expectedErrors: RegExp[] }, { studio: Server }>({
  studio: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer(["studio", "--port", "0"]);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  expectedErrors: [
    async ({ context }, use) => {
      const expected: RegExp[] = [];
      const errors: string[] = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().stack ?? String(error.error())));
      await use(expected);
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Fails on any serious or critical violation that axe finds on the page as it is now. */
export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}
