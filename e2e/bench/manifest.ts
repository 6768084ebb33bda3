// Validation against parsing on chains of gated fields, and how soon input past a limit is refused.
import { parseDocument } from "../../src/document/parse.ts";
import { checkManifest } from "../../src/manifest/validate.ts";

const ROUNDS = 9;
const MOST_VALIDATION_TO_PARSING = 3;
/** Twice the fields may take this many times as long. Quadratic work would take 4. */
const MOST_GROWTH = 3;

function chain(length: number): string {
  const fields = Array.from({ length }, (_, index) => [
    `field_${index}`,
    {
      values: ["on", "off"],
      default: "on",
      desc: "A link",
      ...(index > 0 && { when: { [`field_${index - 1}`]: "on" } }),
    },
  ]);
  return JSON.stringify(Object.fromEntries(fields.reverse()));
}

/** The least CPU time of each job, in milliseconds, over rounds that interleave them. */
function measure(jobs: Record<string, () => unknown>): Record<string, number> {
  const least: Record<string, number> = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const start = process.cpuUsage();
      job();
      const { user, system } = process.cpuUsage(start);
      least[name] = Math.min(least[name] ?? Number.POSITIVE_INFINITY, (user + system) / 1000);
    }
  }
  return least;
}

function validation(text: string): () => void {
  const value = JSON.parse(text);
  return () =>
    checkManifest(value, ({ message }) => {
      throw new Error(message);
    });
}

function refusal(text: string, code: string): () => void {
  return () => {
    if (parseDocument(text, "manifest.yaml").diagnostics[0]?.code !== code) throw new Error(`Expected ${code}.`);
  };
}

const text = chain(5000);
const aliases = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
const times = measure({
  "parse 5,000 fields": () => parseDocument(text, "manifest.json"),
  "JSON.parse of the same": () => JSON.parse(text),
  "validate 5,000 fields": validation(text),
  "validate 10,000 fields": validation(chain(10_000)),
  "refuse 50 MiB": refusal("a".repeat(50 << 20), "too-large"),
  "refuse depth 500,000": refusal("[".repeat(500_000), "too-deep"),
  "refuse 2^30 aliases": refusal(["a0: &a0 x", ...aliases].join("\n"), "too-many-aliases"),
});
for (const [name, time] of Object.entries(times)) console.log(`${name.padEnd(24)} ${time.toFixed(1).padStart(7)} ms`);

const cost = times["validate 5,000 fields"] / times["parse 5,000 fields"];
const growth = times["validate 10,000 fields"] / times["validate 5,000 fields"];
console.log(`validation / parsing: ${cost.toFixed(2)} (at most ${MOST_VALIDATION_TO_PARSING})`);
console.log(`10,000 / 5,000 fields: ${growth.toFixed(2)} (at most ${MOST_GROWTH})`);
if (cost > MOST_VALIDATION_TO_PARSING || growth > MOST_GROWTH) process.exitCode = 1;
