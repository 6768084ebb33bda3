import { basename, dirname, join } from "pathe";
import { type FileMap, sameBytes } from "../../files/file-source.ts";
import { isBenchmarkFile } from "./main-file.ts";
import { ancestorsOf, isTaken, isWithin, pathFault } from "./paths.ts";

/** The ways to lay `files` so that one lands on a missing path: each is a folder to leave off, and one to put first. */
function layoutsFor(files: FileMap, missing: readonly string[]): [strip: string, prefix: string][] {
  const byName = new Map<string, string[]>();
  for (const path of missing) byName.set(basename(path), [...(byName.get(basename(path)) ?? []), path]);
  const layouts = new Map<string, [string, string]>();
  for (const path of files.keys())
    for (const place of byName.get(basename(path)) ?? []) {
      const strip = ["", ...ancestorsOf(path).map((folder) => `${folder}/`)].find((start) =>
        `/${place}`.endsWith(`/${path.slice(start.length)}`),
      ) as string;
      const prefix = place.slice(0, place.length - path.length + strip.length);
      layouts.set(`${strip}\n${prefix}`, [strip, prefix]);
    }
  return [...layouts.values()];
}

/** A folder keeps its shape, wherever that supplies the most. */
function placeTogether(files: FileMap, missing: readonly string[]): Map<string, string> | undefined {
  const wanted = new Set(missing);
  const paths = [...files.keys()];
  return layoutsFor(files, missing)
    .filter(([strip]) => paths.every((path) => path.startsWith(strip)))
    .map(([strip, prefix]) => new Map(paths.map((path) => [path, prefix + path.slice(strip.length)])))
    .map((places) => ({ places, supplied: [...places.values()].filter((place) => wanted.has(place)).length }))
    .sort((a, b) => b.supplied - a.supplied)[0]?.places;
}

/** Loose files go each to its own place, and those that nobody misses beside the first. */
function placeApart(files: FileMap, missing: readonly string[]): Map<string, string> | undefined {
  const places = [...files.keys()].map((name) => missing.find((path) => basename(path) === name));
  const first = places.find((place) => place !== undefined);
  if (first === undefined) return undefined;
  return new Map([...files.keys()].map((name, index) => [name, places[index] ?? join(dirname(first), name)]));
}

/**
 * `files` under the paths where they are looked for, if they are meant for `missing`, whose first have precedence.
 * They stay inside `folder`, and replace nothing.
 */
export function asMissingFiles(
  present: FileMap,
  missing: readonly string[],
  files: FileMap,
  folder = "",
): FileMap | undefined {
  const names = new Set([...files.keys()].map((path) => basename(path)));
  const free = [...new Set(missing)]
    .filter(
      (path) => names.has(basename(path)) && isWithin(path, folder) && !pathFault(path) && !isTaken(present, path),
    )
    // The very place that was aimed at comes before all others.
    .sort((a, b) => Number(dirname(b) === folder) - Number(dirname(a) === folder));
  const isLoose = [...files.keys()].every((path) => !path.includes("/"));
  const places = (isLoose ? placeApart : placeTogether)(files, free);
  if (!places) return undefined;
  const placed = new Map<string, Uint8Array>();
  for (const [path, place] of places) {
    const bytes = files.get(path) as Uint8Array;
    if (sameBytes(present.get(place), bytes)) continue;
    if (!isWithin(place, folder) || pathFault(place) || isTaken(present, place)) return undefined;
    // A spec or a model that nobody asked for is new work, which brings its own files.
    if (!free.includes(place) && isBenchmarkFile(path, bytes)) return undefined;
    placed.set(place, bytes);
  }
  return placed;
}
