export interface StoredFile {
  bytes: Uint8Array;
  /** Changes with every write, whoever makes it. */
  stamp: string;
}

/** Writes a file, or deletes it where `bytes` is absent, but only if its stamp is still `base`. */
export interface Write {
  path: string;
  bytes: Uint8Array | undefined;
  base: string | undefined;
}

/** The new stamp, `undefined` where somebody else came first, or why it failed. */
export type WriteOutcome = string | undefined | Error;

export interface StorageListing {
  /** Each path with its stamp. */
  stamps: Map<string, string>;
  /** How many further files are there, which the studio does not load. */
  unlisted: number;
}

/** Where a workspace is kept. Others may write there too: another tab, or another editor. */
export interface WorkspaceStorage {
  list(): Promise<StorageListing>;
  read(path: string): Promise<StoredFile | undefined>;
  /** One file's failure does not hold up the others. */
  write(writes: readonly Write[]): Promise<WriteOutcome[]>;
  /** Renames a file, or a folder with all that is in it, in one step. It replaces nothing. */
  move(from: string, to: string): Promise<void>;
  /** Calls `listener` whenever somebody else may have written. */
  watch(listener: () => void): void;
}
