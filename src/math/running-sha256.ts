export interface RunningSha256 {
  update(bytes: Uint8Array): void;
  copy(): RunningSha256;
  /** Ends it. */
  digest(): Uint8Array;
}
