import { ancestorsOf } from "./paths.ts";

export interface TreeRow {
  path: string;
  name: string;
  /** From 1. */
  depth: number;
  isFolder: boolean;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The rows on show, in order: in each folder its folders, then its files. */
export function treeRows(paths: Iterable<string>, isOpen: (folder: string) => boolean): TreeRow[] {
  const children = new Map<string, Map<string, boolean>>();
  for (const path of paths) {
    const chain = ["", ...ancestorsOf(path), path];
    for (let depth = 1; depth < chain.length; depth++) {
      const siblings = children.get(chain[depth - 1]) ?? new Map();
      children.set(chain[depth - 1], siblings.set(chain[depth], depth < chain.length - 1));
    }
  }
  function rowsOf(folder: string, depth: number): TreeRow[] {
    return [...(children.get(folder) ?? [])]
      .sort(([a, aIsFolder], [b, bIsFolder]) => Number(bIsFolder) - Number(aIsFolder) || byName(a, b))
      .flatMap(([path, isFolder]) => [
        { path, name: path.slice(path.lastIndexOf("/") + 1), depth, isFolder },
        ...(isFolder && isOpen(path) ? rowsOf(path, depth + 1) : []),
      ]);
  }
  return rowsOf("", 1);
}
