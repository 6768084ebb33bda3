// Which version of each served benchmark this browser last published, or else first saw. Another is someone else's work.
import { isRecord, own } from "../../core/values.ts";
import type { BenchmarkInfo } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";

function read(url: string): Record<string, unknown> {
  const known = readPreference(`versions.${url}`);
  return isRecord(known) ? known : {};
}

export function noteFirstSeen(url: string, served: BenchmarkInfo[]): void {
  const versions = Object.fromEntries(served.map(({ name, version }) => [name, version]));
  writePreference(`versions.${url}`, { ...versions, ...read(url) });
}

export function notePublished(url: string, { name, version }: BenchmarkInfo): void {
  writePreference(`versions.${url}`, { ...read(url), [name]: version });
}

export function isKnownVersion(url: string, { name, version }: BenchmarkInfo): boolean {
  return own(read(url), name) === version;
}
