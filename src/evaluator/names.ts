import { randomBytes } from "node:crypto";
import { BenchwrightError } from "../core/error.ts";

/** Such as `env-3f9a…`, with 128 random bits. */
export function newId(kind: string): string {
  return `${kind}-${randomBytes(16).toString("hex")}`;
}

/** For the names of tokens and challenges, which appear in logs, tables and commands. */
export function checkName(kind: string, name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u.test(name)) return;
  const rule = "1 to 64 letters, digits and the signs _ . @ -, starting with a letter or digit";
  throw new BenchwrightError("bad-name", `A ${kind}'s name is ${rule}; got ${JSON.stringify(name)}.`);
}

export function now(): string {
  return new Date().toISOString();
}
