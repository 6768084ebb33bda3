import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../file-source.ts";
import type { Pack } from "./packs.ts";

/** Where installed packs are kept. Each version of a pack has its own place. */
export interface PackStore {
  /** For people. */
  locate(pack: Pack): string;
  has(pack: Pack): Promise<boolean>;
  read(pack: Pack, path: string): Promise<Uint8Array | undefined>;
  /** All of the files or none. It replaces an earlier copy. */
  write(pack: Pack, files: FileMap): Promise<void>;
  remove(pack: Pack): Promise<void>;
  /** What an unfinished download has brought. It is no part of the pack, and goes with `write` or `remove`. */
  arrived: {
    read(pack: Pack, path: string): Promise<Uint8Array | undefined>;
    /** The whole file or nothing. */
    keep(pack: Pack, path: string, bytes: Uint8Array): Promise<void>;
    clear(pack: Pack): Promise<void>;
  };
}

/** Kept with an installed copy. */
export interface PackRecord {
  format: number;
  repository: string;
  commit: string;
}

export function recordOf({ repository, commit }: Pack): PackRecord {
  return { format: 1, repository, commit };
}

export function isInstalled(pack: Pack, record: PackRecord | undefined): boolean {
  if (record && record.format > 1) {
    const message = `A newer release installed the ${pack.title} pack, in format ${record.format}. Update Benchwright.`;
    throw new BenchwrightError("newer-format", message);
  }
  return record !== undefined;
}
