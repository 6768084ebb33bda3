import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.js";

const SHARED = "*.shared.spec.ts";
/** These would take `npm test` past ten minutes. */
const LONG =
  /\b(cameras|contribute|doctor|image-policy|looks|runs|study|submit|tutorial|viewport-playback|viewport-scene|workspace-[a-z]+)\.spec\.ts$/;

export default defineConfig({
  testDir: "e2e/studio",
  // These only end a hung test: WebGL is drawn in software here. Speed is measured in e2e/bench.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  workers: 1,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    launchOptions: {
      executablePath: findChromium(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
        "--no-first-run",
      ],
    },
  },
  projects: [
    { name: "studio", testMatch: "*.spec.ts", testIgnore: [SHARED, LONG] },
    { name: "long", testMatch: LONG },
    { name: "shared", testMatch: SHARED },
  ],
});
