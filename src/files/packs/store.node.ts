import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { decodeText, type FileMap } from "../file-source.ts";
import { folderSource } from "../folder-source.node.ts";
import { benchwrightHome } from "../home.node.ts";
import { isInstalled, type PackRecord, type PackStore, recordOf } from "./pack-store.ts";
import type { Pack } from "./packs.ts";

const RECORD = "pack.json";

function locate({ name, version }: Pack): string {
  return join(benchwrightHome(), "assets", name, version);
}

function read(pack: Pack, path: string): Promise<Uint8Array | undefined> {
  return folderSource(locate(pack)).read(path);
}

/** A damaged record counts as none, so that installing again mends it. */
async function readRecord(pack: Pack): Promise<PackRecord | undefined> {
  const bytes = await read(pack, RECORD);
  try {
    return bytes && JSON.parse(decodeText(bytes));
  } catch {
    return undefined;
  }
}

/** The files are written beside their place and then renamed into it, so that no reader meets a part of them. */
function writeFolder(pack: Pack, files: FileMap): void {
  const folder = locate(pack);
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(join(dirname(folder), ".partial-"));
  const staged = join(scratch, "new");
  try {
    for (const [path, bytes] of files) {
      mkdirSync(dirname(join(staged, path)), { recursive: true });
      writeFileSync(join(staged, path), bytes);
    }
    writeFileSync(join(staged, RECORD), JSON.stringify(recordOf(pack)));
    mkdirSync(folder, { recursive: true });
    renameSync(folder, join(scratch, "old"));
    renameSync(staged, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function locateArrived(pack: Pack): string {
  return `${locate(pack)}.download`;
}

const arrived: PackStore["arrived"] = {
  read: (pack, path) => folderSource(locateArrived(pack)).read(path),
  async keep(pack, path, bytes) {
    const [file, draft] = [join(locateArrived(pack), path), join(locateArrived(pack), randomUUID())];
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, bytes);
    await rename(draft, file);
  },
  clear: (pack) => rm(locateArrived(pack), { recursive: true, force: true }),
};

export const packStore: PackStore = {
  arrived,
  locate,
  read,
  has: async (pack) => isInstalled(pack, await readRecord(pack)),
  async write(pack, files) {
    try {
      writeFolder(pack, files);
    } catch (error) {
      throw new BenchwrightError("unwritable-file", `Cannot write ${locate(pack)}: ${messageOf(error)}.`);
    }
    await arrived.clear(pack);
  },
  async remove(pack) {
    await rm(locate(pack), { recursive: true, force: true });
    await arrived.clear(pack);
  },
};
