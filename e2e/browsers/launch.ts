import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import settings from "../../playwright.config.ts";
import { scratchFolder } from "../support/cli.ts";
import { firefoxPreferences } from "./firefox-preferences.ts";

export interface OpenPage {
  /** Settles if the browser ends by itself. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}

export async function openInChromium(url: URL): Promise<OpenPage> {
  const browser = await chromium.launch(settings.use.launchOptions);
  await (await browser.newPage()).goto(url.href, { waitUntil: "commit" });
  return { ended: new Promise((resolve) => browser.on("disconnected", resolve)), close: () => browser.close() };
}

/** The page reports by itself, so the stock Firefox is just started on it. */
export async function openInFirefox(url: URL): Promise<OpenPage> {
  const lines = Object.entries(firefoxPreferences(url)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  const profile = scratchFolder({ "user.js": lines.join("") });
  const flags = ["--headless", "--no-remote", "--profile", profile, url.href];
  const env = { ...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: "1" };
  // In a process group of its own, so that its content processes end with it.
  const firefox = spawn("firefox-esr", flags, { env, stdio: "ignore", detached: true });
  await once(firefox, "spawn");
  const ended = once(firefox, "exit");
  return {
    ended,
    async close() {
      if (firefox.exitCode === null && firefox.signalCode === null) process.kill(-firefox.pid, "SIGKILL");
      await ended;
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}
