import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { digestBytes } from "../files/digest.ts";
import { encodeText } from "../files/file-source.ts";

export const SEED_BITS = 128;

function derive(key: string, label: string): string {
  return bytesToHex(hmac(sha256, encodeText(key), encodeText(label)));
}

/** The batches of a seed set share one key, and each session has its own. No key reveals the secret or another key. */
export function seedKey(secret: string, seedSet: string, sessionId?: string): string {
  return derive(secret, sessionId ? `${seedSet}:session:${sessionId}` : `${seedSet}:batch`);
}

/** Published before the episodes; the key that opens it follows once its seed set is retired. */
export function seedCommitment(key: string): string {
  return digestBytes(encodeText(`benchwright-seeds:${key}`));
}

export function hiddenSeed(key: string, scenario: number, episode: number, bits = SEED_BITS): bigint {
  return BigInt(`0x${derive(key, `${scenario}:${episode}`)}`) >> BigInt(256 - bits);
}
