import { setImmediate } from "node:timers/promises";
import { rowsOf } from "../../policy/observation-layout.ts";
import { AUDIT_FORMAT, type Audit, actionCheck } from "../../records/audit.ts";
import type { Services } from "../services.ts";
import type { BegunAttempt } from "./ledger.ts";

/** Characters. gRPC clients take 4 MiB in a message unless told otherwise. */
const LONGEST_PART = 1_000_000;

function rowsJson(rows: Float64Array[]): string {
  const write = (value: number): string => (Object.is(value, -0) ? "-0.0" : String(value));
  return `[${rows.map((row) => `[${Array.from(row, write)}]`)}]`;
}

/** In ASCII, so that a part may end anywhere. */
function asciiJson(value: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escaped);
}

/** The JSON of an object with its last member still to be written. */
function upTo(member: string, rest: object): string {
  return `${asciiJson(rest).slice(0, -1)},"${member}":`;
}

function* lines({ store, ledger }: Services, attempt: BegunAttempt): Iterable<string> {
  const bundle = attempt.pinned.bundleId === undefined ? undefined : store.bundles.load(attempt.pinned.bundleId);
  const files = [...(bundle?.files ?? [])].map(([path, bytes]) => [path, Buffer.from(bytes).toString("base64")]);
  const head: Omit<Audit, "episodes"> = {
    format: AUDIT_FORMAT,
    kind: "audit-bundle",
    receipt: JSON.parse(String(attempt.receipt)),
    seed_key: ledger.keyOf(attempt),
    benchmark: bundle && { ...bundle, files: Object.fromEntries(files) },
  };
  yield `${upTo("episodes", head)}[`;
  for (const [index, episode] of store.episodes.log(attempt.id).entries()) {
    const rows = rowsOf(store.episodes.actions(attempt.id, episode.scenario, episode.episode), episode.steps);
    const opening = upTo("actions", { ...episode, action_checks: rows.map(actionCheck) });
    yield `${index > 0 ? "," : ""}\n${opening}${rowsJson(rows)}}`;
  }
  yield "\n]}\n";
}

/** An audit bundle in parts, an episode at a time, so that a large one neither fills memory nor holds up other calls. */
export async function* auditText(services: Services, attempt: BegunAttempt): AsyncIterable<{ text: string }> {
  for (const line of lines(services, attempt)) {
    for (let start = 0; start < line.length; start += LONGEST_PART)
      yield { text: line.slice(start, start + LONGEST_PART) };
    await setImmediate();
  }
}
