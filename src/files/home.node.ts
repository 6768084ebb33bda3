import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { DEFAULT_ASSETS_URL } from "./packs/packs.ts";

/** The folder of asset packs and default data. It may not exist yet. */
export function benchwrightHome(): string {
  return resolve(process.env.BENCHWRIGHT_HOME || join(homedir(), ".benchwright"));
}

/** Where packs are downloaded from. */
export function assetsUrl(): string {
  return process.env.BENCHWRIGHT_ASSETS_URL || DEFAULT_ASSETS_URL;
}
