import { normalize } from "pathe";
import { packStore } from "#pack-store";
import type { FileSource } from "../file-source.ts";
import { missingPack, PACKS, readPackIndex } from "./packs.ts";

export async function installedPackNames(): Promise<string[]> {
  const kept = await Promise.all(PACKS.map((pack) => packStore.has(pack)));
  return PACKS.filter((_, place) => kept[place]).map(({ name }) => name);
}

/** The installed packs, under `@NAME/…`. Throws `missing-pack` for a file that installing a pack would bring. */
export const installedPacks: FileSource = {
  async read(fullPath) {
    const [, name, path] = /^@([a-z]+)\/(.+)$/.exec(normalize(fullPath)) ?? [];
    const pack = PACKS.find((candidate) => candidate.name === name);
    if (!pack || !(await readPackIndex(pack)).has(path)) return undefined;
    const bytes = (await packStore.has(pack)) && (await packStore.read(pack, path));
    if (!bytes) throw missingPack(pack);
    return bytes;
  },
};
