import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { z } from "zod";
import { isRecord } from "../core/values.ts";
import { encodeText } from "../files/file-source.ts";
import { SUCCESS_RULES } from "../scoring/episode.ts";

export const RECEIPT_FORMAT = 1;

const numbers = z.record(z.string(), z.number());
/** Receipts of the first release have none. */
const success_rule = z.enum(SUCCESS_RULES).optional();
const intervals = z.record(z.string(), z.tuple([z.number(), z.number()]));

export const receiptSchema = z.object({
  format: z.literal(RECEIPT_FORMAT),
  kind: z.literal("receipt"),
  /** `number` counts this submitter's tries at a benchmark of this name. In the first release it counted by task. */
  attempt: z.object({ id: z.string(), number: z.number() }),
  submitter: z.string(),
  challenge: z.string().optional(),
  mode: z.enum(["batch", "interactive"]),
  time: z.string(),
  task: z.object({
    benchmark: z.string(),
    env_config: z.record(z.string(), z.unknown()),
    n_episodes: z.int().positive(),
    target: z.number().optional(),
    baseline: z.number().optional(),
  }),
  /** `served` where the evaluator serves a benchmark of this name and digest. The first release did not say. */
  origin: z.enum(["served", "submitted"]).optional(),
  benchmark_digest: z.string(),
  engine: z.string(),
  /** Absent means 1. A default here would change what was signed. */
  revision: z.int().positive().optional(),
  /** Where the observation reads a camera. */
  renderer: z
    .object({
      revision: z.int().positive(),
      assets_digest: z.string().optional(),
      stand_ins: z.array(z.string()).optional(),
    })
    .optional(),
  policy_digest: z.string().optional(),
  seed_set: z.string(),
  seed_commitment: z.string(),
  seed_bits: z.int().positive(),
  /** False for an adapter, whose simulator a verifier does not have. */
  replayable: z.boolean(),
  actions_digest: z.string(),
  metric_name: z.string(),
  metric_direction: z.enum(["higher", "lower"]),
  safety_limits: numbers,
  /** Over all scenarios. */
  n_episodes: z.number(),
  success_rule,
  metrics: numbers,
  intervals,
  faults: numbers,
  benchmarks: z
    .array(z.object({ benchmark: z.string(), n_episodes: z.number(), success_rule, metrics: numbers, intervals }))
    .optional(),
  safety_factors: numbers,
  score: z.number().optional(),
  public_key: z.string(),
  signature: z.string(),
});

export type Receipt = z.infer<typeof receiptSchema>;

export interface SigningKey {
  privateKey: CryptoKey;
  /** 32 bytes, in hexadecimal. */
  publicKey: string;
}

/** JSON with sorted keys and no spaces (RFC 8785), so that saving a document another way keeps its signature. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(",")}}`;
}

function signedBytes(receipt: object): Uint8Array<ArrayBuffer> {
  return new Uint8Array(encodeText(canonicalJson({ ...receipt, signature: undefined })));
}

export async function signReceipt(body: Omit<Receipt, "public_key" | "signature">, key: SigningKey): Promise<Receipt> {
  const unsigned = { ...body, public_key: key.publicKey };
  const signature = await crypto.subtle.sign("Ed25519", key.privateKey, signedBytes(unsigned));
  return { ...unsigned, signature: bytesToHex(new Uint8Array(signature)) };
}

/** Whether the key in the receipt signed all of it, keys that this release does not know included. */
export async function isSigned(receipt: Receipt): Promise<boolean> {
  if (!/^[0-9a-f]{64}$/.test(receipt.public_key) || !/^[0-9a-f]{128}$/.test(receipt.signature)) return false;
  const key = await crypto.subtle.importKey("raw", hexToBytes(receipt.public_key), "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", key, hexToBytes(receipt.signature), signedBytes(receipt));
}
