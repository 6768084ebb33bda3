import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder of asset packs and default data. It may not exist yet. */
export function benchwrightHome(): string {
  return resolve(process.env.BENCHWRIGHT_HOME || join(homedir(), ".benchwright"));
}
