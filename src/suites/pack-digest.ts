import { digestFiles } from "../files/digest.ts";
import { encodeText, type FileMap, textFiles } from "../files/file-source.ts";
import { requirePacks } from "../files/packs/carried.ts";
import { packNamed, readPackIndex } from "../files/packs/packs.ts";

/**
 * The digest of a benchmark that plays by `rules` with the files of packs, which must be installed or `carried`.
 * Either way they are checked against their index, so the index stands for them and no asset need be read.
 */
export async function digestWithPacks(packs: readonly string[], rules: string, carried: FileMap): Promise<string> {
  await requirePacks(packs, carried);
  const files = textFiles({ rules });
  for (const pack of packs.map(packNamed))
    files.set(`@${pack.name}`, encodeText(JSON.stringify([...(await readPackIndex(pack))])));
  return digestFiles(files);
}
