// Pack files that travel in a bundle, as in a recording, to where their pack may not be installed.
import { packStore } from "#pack-store";
import { BenchwrightError } from "../../core/error.ts";
import type { FileMap, FileSource } from "../file-source.ts";
import { checksum } from "./checksum.ts";
import { installedPackNames, installedPacks } from "./installed.ts";
import { missingPack, PACKS, packNamed, readPackIndex } from "./packs.ts";
import { isOnlySeen } from "./stand-ins.ts";

/** Throws `missing-pack` for those of `names` that are neither installed nor carried. */
export async function requirePacks(names: readonly string[], carried: FileMap): Promise<void> {
  const installed = await installedPackNames();
  const isCarried = (name: string): boolean => [...carried.keys()].some((path) => path.startsWith(`@${name}/`));
  const [missing, ...others] = names.filter((name) => !installed.includes(name) && !isCarried(name)).map(packNamed);
  if (missing) throw missingPack(missing, ...others);
}

/**
 * The installed packs, and else what is carried. That must pass the same checksums, so it cannot change an episode.
 * What is only seen has none, and is taken as it is carried, so that a recording's pictures are drawn as they were.
 */
export function packsOrCarried(carried: FileMap): FileSource {
  return {
    async read(path) {
      const bytes = carried.get(path);
      if (bytes && isOnlySeen(path)) return bytes;
      const pack = PACKS.find(({ name }) => path.startsWith(`@${name}/`));
      if (!bytes || !pack || (await packStore.has(pack))) return installedPacks.read(path);
      const expected = (await readPackIndex(pack)).get(path.slice(`@${pack.name}/`.length));
      if (expected === checksum(bytes)) return bytes;
      throw new BenchwrightError("bad-pack", `${path} is not the file of ${pack.title} ${pack.version}.`);
    },
  };
}
