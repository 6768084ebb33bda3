import type { Path } from "../core/diagnostic.ts";
import { withDetails } from "../core/error.ts";

/** Gives an error of `build` the path of the words that cause it, unless it has a nearer one. */
export function blaming<T>(path: Path, build: () => T): T {
  return withDetails({ path }, build);
}
