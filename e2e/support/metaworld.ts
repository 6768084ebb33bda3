import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { servePack } from "../../src/files/packs/testing/pack-server.ts";
import { SHARED, scratchFolder } from "./cli.ts";

export const ASSETS = join(SHARED, "metaworld/assets");
const UPSTREAM = {
  repository: "Farama-Foundation/Metaworld",
  commit: "7ea2b501c4a698c8533cdc55a396fe2734e2649d",
  folder: "metaworld/assets",
};

/** Serves the assets as upstream's host would, but never answers for a path that `stalls`. */
export function serveAssets(stalls: (path: string) => boolean = () => false) {
  return servePack(UPSTREAM, (path) => (stalls(path) ? null : readFileSync(join(ASSETS, path))));
}

/** The path of a zip of the repository, as a checkout on Windows has it. */
export function windowsCheckoutZip() {
  const paths = readdirSync(ASSETS, { recursive: true }).filter((path) => statSync(join(ASSETS, path)).isFile());
  const entries = paths.map((path) => {
    const bytes = readFileSync(join(ASSETS, path));
    const stored = path.endsWith(".xml") ? Buffer.from(bytes.toString().replaceAll("\n", "\r\n")) : bytes;
    return [path === "LICENSE" ? "Metaworld-main/LICENSE" : `Metaworld-main/metaworld/assets/${path}`, stored];
  });
  return join(scratchFolder({ "checkout.zip": zipSync(Object.fromEntries(entries), { level: 1 }) }), "checkout.zip");
}
