// npm runs this before it packs the project or installs it from git, and also after a plain install in a checkout.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: isGlobal, ...rest } = process.env;
const installsOwnDependencies = ["install", "ci"].includes(command ?? "") && project === process.cwd() && !isGlobal;

if (!installsOwnDependencies) {
  // Settings such as --dry-run are meant for the outer command. Standard output is that command's too.
  const env = { ...rest, npm_config_dry_run: "false", npm_config_prefix: undefined };
  const install = existsSync("node_modules/vite") ? [] : ["node scripts/install.js"];
  for (const step of [...install, "npm run --silent build"]) execSync(step, { env, stdio: ["ignore", 2, 2] });
}
