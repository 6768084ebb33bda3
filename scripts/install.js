// Installs what is missing. It runs before any package is there, so it is plain JavaScript on Node's own modules.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { findChromium } from "./chromium.js";

/** @param {string} command */
function run(command) {
  execSync(command, { stdio: ["ignore", 2, 2] });
}

/** @param {string} path */
function modifiedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

if (modifiedAt("node_modules/.package-lock.json") < modifiedAt("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts");
}

if (process.argv.includes("--browser") && !findChromium()) {
  // Only Debian packages Chromium itself: Ubuntu's package is a launcher for a snap.
  const canUseDebianPackage =
    process.getuid?.() === 0 && existsSync("/etc/dpkg/origins/debian") && !existsSync("/etc/dpkg/origins/ubuntu");
  run(
    canUseDebianPackage ? "apt-get update -qq && apt-get install -y -qq chromium" : "npx playwright install chromium",
  );
}
