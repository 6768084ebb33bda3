import { createHash } from "node:crypto";
import type { RunningSha256 } from "./running-sha256.ts";

export function startSha256(): RunningSha256 {
  return createHash("sha256");
}
