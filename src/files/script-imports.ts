import { BenchwrightError } from "../core/error.ts";
import { decodeText, type FileMap, type FileSource, resolveFrom } from "./file-source.ts";

const MOST_FILES = 200;
export const RELATIVE_IMPORT = /\b(?:from|import)[\s(]*["'](\.{1,2}\/[^"'\n]{1,500})["']/g;

export function isModule(path: string): boolean {
  return /\.(m?[jt]s|json)$/i.test(path);
}

/** The files that an import in `from` may mean, the likeliest first. */
export function importCandidates(from: string, specifier: string): string[] {
  if (!/^\.{1,2}\//.test(specifier)) return [];
  const path = resolveFrom(from, specifier);
  const endings = ["", ".ts", ".js", "/index.ts", "/index.js"];
  return [...endings.map((ending) => path + ending), path.replace(/\.js$/, ".ts")].filter(isModule);
}

/** A script with all that it imports. What is missing is left for the loader, which knows a real import from a comment. */
export async function gatherScript(entry: string, bytes: Uint8Array, source: FileSource): Promise<FileMap> {
  const files = new Map([[entry, bytes]]);
  for (const [path, content] of files) {
    if (files.size > MOST_FILES) throw new BenchwrightError("bad-policy", `${entry} imports over ${MOST_FILES} files.`);
    for (const [, specifier] of decodeText(content).matchAll(RELATIVE_IMPORT)) {
      for (const candidate of importCandidates(path, specifier)) {
        const imported = files.get(candidate) ?? (await source.read(candidate));
        if (!imported) continue;
        files.set(candidate, imported);
        break;
      }
    }
  }
  return files;
}
