import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./cli.ts";

/** Files as version 0.1.0 wrote them. They never change: a new format gets new files beside them. */
export const RELEASED = join(PROJECT, "e2e/fixtures/released");

export function released(path: string) {
  return readFileSync(join(RELEASED, path));
}

/** A spec with a robot file of its own, by path. The recording, export, workspace and link named after it hold it. */
export const TOUCH = Object.fromEntries(
  readdirSync(join(RELEASED, "touch")).map((name) => [`touch/${name}`, released(`touch/${name}`).toString()]),
);
