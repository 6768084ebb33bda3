import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { digestFiles } from "../../files/digest.ts";
import { encodeText } from "../../files/file-source.ts";
import type { AdapterSources } from "./adapter-api.ts";

interface SourceFile {
  name: string;
  path: string;
  /** Changes whenever the file is written. */
  stamp: string;
}

/** A folder stands for every file below it, but for Python's caches. */
async function listFiles(name: string, path: string): Promise<SourceFile[]> {
  const facts = await stat(path);
  if (!facts.isDirectory()) return [{ name, path, stamp: `${facts.size} ${facts.ctimeMs}` }];
  const entries = (await readdir(path)).filter((entry) => entry !== "__pycache__");
  return (await Promise.all(entries.map((entry) => listFiles(`${name}/${entry}`, join(path, entry))))).flat();
}

async function hashFile(path: string): Promise<Uint8Array> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.read();
}

/** Names an adapter by its sources' content, wherever they lie. It reads a file again only after it was written. */
export function adapterDigester(className: string, sources: AdapterSources): () => Promise<string> {
  const known = new Map<string, { stamp: string; hash: Uint8Array }>();
  return async () => {
    const hashes = new Map([["class", encodeText(className)]]);
    try {
      const listed = await Promise.all(Object.entries(sources).map(([name, path]) => listFiles(name, path)));
      for (const { name, path, stamp } of listed.flat()) {
        const earlier = known.get(path);
        const hash = earlier?.stamp === stamp ? earlier.hash : await hashFile(path);
        known.set(path, { stamp, hash });
        hashes.set(name, hash);
      }
    } catch (error) {
      throw new BenchwrightError("missing-file", `Cannot read a file of the adapter: ${messageOf(error)}.`);
    }
    return digestFiles(hashes);
  };
}
