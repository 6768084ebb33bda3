import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

/** Tests, Python's caches, and hidden files such as an editor's. */
const NOT_BUILT = /\.test\.|(^|\/)(testing|fixtures|__pycache__)\/|(^|\/)\./;

/**
 * Names a build by all that it is made from. Builds between two releases share a version, and may play otherwise.
 * @param {string} root
 * @returns {string}
 */
export function sourceDigest(root) {
  const sources = ["src", "workers", "public"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)).replaceAll("\\", "/"))
    .filter((path) => !NOT_BUILT.test(path));
  const hash = createHash("sha256");
  for (const path of ["package-lock.json", ...sources.sort()]) {
    const bytes = readFileSync(join(root, path));
    hash.update(`${path} ${bytes.length}\n`).update(bytes);
  }
  return hash.digest("hex");
}
