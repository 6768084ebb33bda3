import { fileURLToPath } from "node:url";
import manifest from "../../../package.json";
import lockText from "../../../package-lock.json?raw";
import { type FileMap, textFiles } from "../../files/file-source.ts";
import { readFolder } from "../official/read-folder.ts";

export const VENDOR = "vendor/benchwright";

/** As seen from dist/node/. */
const PACKAGE_ROOT = fileURLToPath(new URL(/* @vite-ignore */ "../../", import.meta.url));

function manifests(): FileMap {
  const { name, version, license, type, bin, dependencies } = manifest;
  const root = { name, version, license, type, bin, dependencies };
  const lock: { packages: Record<string, { dev?: boolean }> } = JSON.parse(lockText);
  const packages = { ...Object.fromEntries(Object.entries(lock.packages).filter(([, { dev }]) => !dev)), "": root };
  return textFiles({
    "package.json": `${JSON.stringify(root, null, 2)}\n`,
    "package-lock.json": `${JSON.stringify({ ...lock, packages }, null, 2)}\n`,
  });
}

/** This very release without its studio, and the exact versions that it needs, so that an image scores as it does. */
export async function vendoredRelease(): Promise<FileMap> {
  const files = new Map(manifests());
  for (const folder of ["dist/node", "src/python"]) {
    for (const [path, bytes] of Object.entries(await readFolder(PACKAGE_ROOT + folder)))
      if (!path.includes("__pycache__")) files.set(`${folder}/${path}`, bytes);
  }
  return new Map([...files].map(([path, bytes]) => [`${VENDOR}/${path}`, bytes]));
}
