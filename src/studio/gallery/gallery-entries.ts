import { liberoEntries, ROBOSUITE_ENTRIES } from "../packs/libero-entries.ts";
import { METAWORLD_ENTRIES } from "../packs/metaworld-entries.ts";
import { playgroundEntries } from "../packs/playground-entries.ts";
import { copyBundled, hasCopyOf, listBundled, openBundled } from "./bundled-benchmarks.ts";
import type { GalleryEntry } from "./gallery-entry.ts";

/** Drawn by the studio's own viewport: `npm run pictures`. */
const PICTURES = import.meta.glob<string>("./pictures/*.webp", { query: "?no-inline", import: "default", eager: true });

export function gallerySections(): { title: string; entries: GalleryEntry[] }[] {
  const bundled = listBundled().map(({ name, instruction }) => ({
    name,
    // No episode has drawn its variables yet.
    description: instruction.replace(/\$(\w+)/g, "[$1]"),
    picture: PICTURES[`./pictures/${name}.webp`],
    open: () => openBundled(name),
    copyAgain: hasCopyOf(name) ? () => copyBundled(name) : undefined,
  }));
  return [
    { title: "Bundled benchmarks", entries: bundled },
    { title: "Meta-World", entries: METAWORLD_ENTRIES },
    { title: "robosuite", entries: ROBOSUITE_ENTRIES },
    { title: "LIBERO", entries: liberoEntries() },
    { title: "MuJoCo Playground", entries: playgroundEntries() },
  ];
}
