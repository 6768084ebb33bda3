import { defineConfig } from "vitest/config";

/** Tests that need ../shared, Python or another program that `npm test` does not install. */
const SHARED = "**/*.shared.test.ts";

function project(name: string, include: string[], exclude: string[]) {
  return { extends: true as const, test: { name, include, exclude } };
}

export default defineConfig({
  publicDir: false,
  test: {
    // These only end a hung test. Speed is measured in e2e/bench.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    projects: [
      project("unit", ["src/**/*.test.{ts,tsx}"], [SHARED]),
      project("e2e", ["e2e/**/*.test.ts"], [SHARED]),
      project("shared", [`src/${SHARED}`, `e2e/${SHARED}`], []),
    ],
  },
});
