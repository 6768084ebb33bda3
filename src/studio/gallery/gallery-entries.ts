import { parse } from "yaml";
import { isRecord } from "../../core/values.ts";
import { liberoEntries, ROBOSUITE_ENTRIES } from "../packs/libero-entries.ts";
import { METAWORLD_ENTRIES } from "../packs/metaworld-entries.ts";
import { playgroundEntries } from "../packs/playground-entries.ts";
import { copyBundled, hasCopyOf, listBundled, openBundled } from "./bundled-benchmarks.ts";
import type { GalleryEntry } from "./gallery-entry.ts";

/** Drawn by the studio's own viewport: `npm run pictures`. */
const PICTURES = import.meta.glob<string>("./pictures/*.webp", { query: "?no-inline", import: "default", eager: true });

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** No episode has drawn its variables yet, so a choice reads "red, green or blue". */
function instructionOf(spec: string): string {
  const { instruction = "", variables = {} } = parse(spec);
  return instruction.replace(/\$(\w+)/g, (_: string, name: string) => {
    const choice = variables[name]?.choice;
    return isRecord(choice) ? EITHER.format(Object.keys(choice)) : `[${name}]`;
  });
}

export function gallerySections(): { title: string; entries: GalleryEntry[] }[] {
  const bundled = listBundled().map(({ name, spec }) => ({
    name,
    description: instructionOf(spec),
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
