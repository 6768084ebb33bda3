import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { HARNESS_TOKEN, startServer } from "./server.ts";

export { expect, HARNESS_TOKEN, startServer };

type Server = Awaited<ReturnType<typeof startServer>>;

/**
 * `studio` is one `benchwright studio` for all tests; each test has a new browser profile. A console error or an
 * uncaught exception in any page fails the test, unless it matches a pattern pushed to `expectedErrors`.
 */
export const test = base.extend<{ expectedErrors: RegExp[]; webgl: boolean }, { studio: Server }>({
  studio: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const server = await startServer(["studio", "--port", "0"]);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  // Drawing in software is most of a test's time. Without it, the simulation still runs.
  webgl: [true, { option: true }],
  async context({ context, webgl }, use) {
    if (!webgl)
      await context.addInitScript(() => {
        const { getContext } = OffscreenCanvas.prototype;
        OffscreenCanvas.prototype.getContext = function (kind, ...rest) {
          return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
        };
      });
    await use(context);
  },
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
  // The page has no frames, so axe needs no second page to gather their results in.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

/** Runs `work` on a `benchwright studio DIR` of its own, then closes the page, which would go on asking for the folder. */
export async function withFolderStudio(page: Page, folder: string, work: (server: Server) => Promise<void>) {
  const server = await startServer(["studio", folder, "--port", "0"]);
  try {
    await work(server);
  } finally {
    await page.close();
    await server.stop();
  }
}
