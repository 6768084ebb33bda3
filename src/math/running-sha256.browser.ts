// The browser's own digest is asynchronous, and takes its input all at once.
import { sha256 } from "@noble/hashes/sha2.js";
import type { RunningSha256 } from "./running-sha256.ts";

function running(hash: ReturnType<typeof sha256.create>): RunningSha256 {
  return { update: (bytes) => hash.update(bytes), copy: () => running(hash.clone()), digest: () => hash.digest() };
}

export function startSha256(): RunningSha256 {
  return running(sha256.create());
}
