import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import settings from "../../playwright.config.ts";
import { scratchFolder } from "../support/cli.ts";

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

const SWITCHED_OFF = [
  "app.normandy.enabled",
  "app.update.auto",
  "browser.newtabpage.enabled",
  "browser.region.update.enabled",
  "browser.safebrowsing.downloads.enabled",
  "browser.safebrowsing.malware.enabled",
  "browser.safebrowsing.phishing.enabled",
  "browser.search.update",
  "browser.shell.checkDefaultBrowser",
  "browser.topsites.contile.enabled",
  "datareporting.healthreport.uploadEnabled",
  "datareporting.policy.dataSubmissionEnabled",
  "datareporting.usage.uploadEnabled",
  "dom.push.connection.enabled",
  "extensions.getAddons.cache.enabled",
  "extensions.systemAddon.update.enabled",
  "extensions.update.enabled",
  "media.gmp-manager.updateEnabled",
  "network.captive-portal-service.enabled",
  "network.connectivity-service.enabled",
  "network.prefetch-next",
  "network.proxy.allow_bypass",
  "network.proxy.failover_direct",
];

/** Playwright drives only its own build of Firefox, so the stock one is just started on the page. */
export async function openInFirefox(url: URL): Promise<OpenPage> {
  const preferences = {
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [name, false])),
    "browser.startup.homepage_override.mstone": "ignore",
    "network.dns.disablePrefetch": true,
    "network.trr.mode": 5,
    // What no preference switches off goes to the page's own server as a proxy, which passes nothing on.
    "network.proxy.type": 1,
    "network.proxy.http": url.hostname,
    "network.proxy.http_port": Number(url.port),
    "network.proxy.ssl": url.hostname,
    "network.proxy.ssl_port": Number(url.port),
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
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
