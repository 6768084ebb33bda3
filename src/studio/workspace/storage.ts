export interface StoredFile {
  bytes: Uint8Array;
  /** Changes with every write, whoever makes it. */
  stamp: string;
}

/** Where a workspace is kept. Others may write there too: another tab, or another editor. */
export interface WorkspaceStorage {
  /** Each path with its stamp. */
  list(): Promise<Map<string, string>>;
  read(path: string): Promise<StoredFile | undefined>;
  /**
   * Writes the file, or deletes it where `bytes` is absent, but only if its stamp is still `base`.
   * Resolves to the new stamp, or to `undefined` where somebody else came first.
   */
  write(path: string, bytes: Uint8Array | undefined, base: string | undefined): Promise<string | undefined>;
  /** Calls `listener` whenever somebody else may have written. */
  watch(listener: () => void): void;
}
