import { expect, it } from "vitest";
import originals from "./originals.json";
import { PACKS, readPackIndex } from "./packs.ts";

it("knows the original of each pack file that has no checksum, and of no other", async () => {
  const paths = [];
  for (const pack of PACKS)
    for (const [path, checksum] of await readPackIndex(pack)) if (!checksum) paths.push(`@${pack.name}/${path}`);
  expect(Object.keys(originals).sort()).toEqual(paths.sort());
});
