import { digestFiles } from "../../files/digest.ts";
import { encodeText, textFiles } from "../../files/file-source.ts";
import { installedPackNames } from "../../files/packs/installed.ts";
import { missingPack, packNamed, readPackIndex } from "../../files/packs/packs.ts";

/**
 * The digest of a benchmark that plays by `rules` with the files of packs, which must be installed. A pack is checked
 * against its index as it is installed, so the index stands for it and no asset need be read or bundled.
 */
export async function digestWithPacks(packs: readonly string[], rules: string): Promise<string> {
  const installed = await installedPackNames();
  const [missing, ...others] = packs.filter((name) => !installed.includes(name)).map(packNamed);
  if (missing) throw missingPack(missing, ...others);
  const files = textFiles({ rules });
  for (const pack of packs.map(packNamed))
    files.set(`@${pack.name}`, encodeText(JSON.stringify([...(await readPackIndex(pack))])));
  return digestFiles(files);
}
