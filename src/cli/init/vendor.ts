import { fileURLToPath } from "node:url";
import license from "../../../LICENSE?raw";
import manifest from "../../../package.json";
import lockText from "../../../package-lock.json?raw";
import { type FileMap, textFiles } from "../../files/file-source.ts";
import { readFolder } from "../official/read-folder.ts";

export const VENDOR = "vendor/benchwright";

/** As seen from dist/node/. */
const PACKAGE_ROOT = fileURLToPath(new URL(/* @vite-ignore */ "../../", import.meta.url));

function describingFiles(): FileMap {
  const { name, version, type, bin, dependencies } = manifest;
  const root = { name, version, license: manifest.license, type, bin, dependencies };
  const lock: { packages: Record<string, { dev?: boolean }> } = JSON.parse(lockText);
  const packages = { ...Object.fromEntries(Object.entries(lock.packages).filter(([, { dev }]) => !dev)), "": root };
  return textFiles({
    LICENSE: license,
    // Most projects ignore every dist/, and a clone of theirs would then build an image without the program.
    ".gitignore": "!dist/\n",
    "package.json": `${JSON.stringify(root, null, 2)}\n`,
    "package-lock.json": `${JSON.stringify({ ...lock, packages }, null, 2)}\n`,
  });
}

/** This very release without its studio, and the exact versions that it needs, so that an image scores as it does. */
export async function vendoredRelease(): Promise<FileMap> {
  const files = new Map(describingFiles());
  for (const folder of ["dist/node", "src/python"]) {
    for (const [path, bytes] of Object.entries(await readFolder(PACKAGE_ROOT + folder)))
      if (!path.includes("__pycache__")) files.set(`${folder}/${path}`, bytes);
  }
  return new Map([...files].map(([path, bytes]) => [`${VENDOR}/${path}`, bytes]));
}
