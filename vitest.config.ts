import { defineConfig } from "vitest/config";
import { assemblyScriptPlugin } from "./scripts/assemblyscript-plugin.js";

/** Tests that need ../shared, Python or another program that `npm test` does not install. */
const SHARED = "**/*.shared.test.ts";
/** These start and stop many evaluators and commands, and would take `npm test` past ten minutes. */
const LONG = "e2e/{evaluator/*,studies/*,init,outputs}.test.ts";

function project(name: string, include: string[], exclude: string[]) {
  return { extends: true as const, test: { name, include, exclude } };
}

export default defineConfig({
  publicDir: false,
  plugins: [assemblyScriptPlugin()],
  test: {
    // These only end a hung test. Speed is measured in e2e/bench.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    projects: [
      project("unit", ["src/**/*.test.{ts,tsx}"], [SHARED]),
      project("e2e", ["e2e/**/*.test.ts"], [SHARED, LONG]),
      project("long", [LONG], [SHARED]),
      project("shared", [`src/${SHARED}`, `e2e/${SHARED}`], []),
    ],
  },
});
