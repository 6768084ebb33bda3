import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Database } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

const newFolder = () => mkdtempSync(join(tmpdir(), "benchwright-"));

test("a database is in WAL mode at the newest version, and one from a newer release is refused", () => {
  const folder = newFolder();
  const database = new Database(folder);
  expect([database.get("PRAGMA journal_mode"), database.count("PRAGMA user_version")]).toEqual([
    { journal_mode: "wal" },
    MIGRATIONS.length,
  ]);
  database.run(`PRAGMA user_version = ${MIGRATIONS.length + 1}`);
  database.close();
  expect(() => database.count("SELECT 1")).toThrow("shutting down");
  expect(() => new Database(folder)).toThrow("from a newer release");
});

test("a file that is no database is named, not overwritten", () => {
  const folder = newFolder();
  writeFileSync(join(folder, "evaluator.db"), "notes ".repeat(100));
  expect(() => new Database(folder)).toThrow(`Cannot keep data in ${folder}`);
});

test("a failed transaction undoes those inside it", () => {
  const database = new Database();
  const failing = () => {
    database.transaction(() => database.run("INSERT INTO secrets VALUES (?, ?)", "a", "b"));
    throw new Error("no");
  };
  expect(() => database.transaction(failing)).toThrow("no");
  expect(database.count("SELECT count(*) FROM secrets")).toBe(0);
});
