import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { statusOf } from "./error-codes.ts";

test("each code that the protocol's page lists has the status of its row", () => {
  const rows = [...readFileSync("docs/protocol.md", "utf8").matchAll(/^\| `([A-Z_]+)` \|.*\| (`.*`) \|$/gm)];
  expect(rows.length).toBeGreaterThan(10);
  for (const [, status, codes] of rows) {
    for (const [, code] of codes.matchAll(/`([a-z-]+)`/g))
      expect(statusOf(code).toUpperCase(), code).toBe(status.replaceAll("_", ""));
  }
});

test("a fault on the evaluator's side is not blamed on the request", () => {
  expect(["worker-lost", "queue-lost", "made-up"].map(statusOf)).toEqual(["Aborted", "Unavailable", "Internal"]);
});
