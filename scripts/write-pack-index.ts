// Writes a pack's index: npm run index-pack -- NAME FOLDER [FILE THAT IS ONLY SEEN]…
import { writeFileSync } from "node:fs";
import { checksum, isTexture, withUnixLineEnds } from "../src/files/packs/checksum.ts";
import { LICENSE } from "../src/files/packs/install.ts";
import { listingAt } from "../src/files/packs/listing.node.ts";

const [name, folder, ...onlySeen] = process.argv.slice(2);
const { paths, read } = await listingAt(folder);
const index: Record<string, string | null> = {};
for (const path of paths.filter((listed) => listed !== LICENSE).sort()) {
  const bytes = withUnixLineEnds(path, (await read(path)) as Uint8Array);
  index[path] = isTexture(path) || onlySeen.includes(path) ? null : checksum(bytes);
}
writeFileSync(`src/files/packs/indexes/${name}.json`, `${JSON.stringify(index, null, 2)}\n`);
