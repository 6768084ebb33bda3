import { lstat, realpath } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import type { FileSource } from "../../files/file-source.ts";
import { folderSource } from "../../files/folder-source.node.ts";

/** The real place of the deepest part of `path` that exists. Nothing where that is a link that leads nowhere. */
async function realAncestor(path: string): Promise<{ real: string; isWhole: boolean } | undefined> {
  for (let part = path; ; part = dirname(part)) {
    const real = await realpath(part).catch(() => undefined);
    if (real !== undefined) return { real, isWhole: part === path };
    if (part === dirname(part) || (await lstat(part).catch(() => undefined))) return undefined;
  }
}

/**
 * Reads only inside `roots`, which are real paths; relative paths count from the first. What lies outside, itself or
 * through a link, is absent whether or not it exists, and is noted in `refused`. It is no error here, since the search
 * for a URDF's `package://` meshes tries the folders above it first.
 */
export function confinedSource(roots: readonly string[]): FileSource & { refused: ReadonlySet<string> } {
  const refused = new Set<string>();
  return {
    refused,
    async read(path) {
      const place = await realAncestor(resolve(roots[0], path));
      if (place && roots.some((root) => join(place.real, sep).startsWith(join(root, sep))))
        return place.isWhole ? folderSource(roots[0]).read(place.real) : undefined;
      refused.add(path);
      return undefined;
    },
  };
}
