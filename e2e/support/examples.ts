import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, SHARED, scratchFolder } from "./cli.ts";

const MODELS = { go1: "playground/go1", g1: "playground/g1", humanoid: "models/humanoid" };

/** A scratch folder in which an example's spec lies beside its model, as it does for a user. */
export function exampleFolder(name: keyof typeof MODELS) {
  const folder = scratchFolder();
  // File by file, since a copy of a read-only folder could not be written to.
  const models = join(SHARED, MODELS[name]);
  for (const file of readdirSync(models)) cpSync(join(models, file), join(folder, file), { recursive: true });
  cpSync(join(PROJECT, "examples", name), folder, { recursive: true });
  return folder;
}

/** The example that brings its own scene and a trained image policy. */
export function findGreenFiles() {
  const folder = join(PROJECT, "examples/find-green");
  return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
}
