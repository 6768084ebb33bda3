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

/** A database that may not grow until `makeRoom`. */
function fullDatabase() {
  const database = new Database(newFolder());
  database.get("PRAGMA max_page_count = 1");
  return {
    database,
    add: (name: string) => database.run("INSERT INTO secrets VALUES (?, ?)", name, "x".repeat(50_000)),
    names: () => database.all<{ name: string }>("SELECT name FROM secrets ORDER BY rowid").map(({ name }) => name),
    makeRoom: () => database.get("PRAGMA max_page_count = 100000"),
  };
}

test("a write that finds no room names the cause, and the trouble stands until there is room", () => {
  const { database, add, names, makeRoom } = fullDatabase();
  expect(database.describeTrouble()).toBeUndefined();
  expect(() => database.transaction(() => add("a"))).toThrow("database or disk is full (SQLITE_FULL)");
  expect(() => add("a")).toThrow(expect.objectContaining({ code: "cannot-write" }));
  expect([database.retry(), database.describeTrouble()]).toEqual([false, expect.stringContaining("disk is full")]);
  makeRoom();
  expect([database.retry(), database.describeTrouble()]).toEqual([true, undefined]);
  add("b");
  expect(names()).toEqual(["b"]);
});

test("writes that are owed are made once, in order, and ahead of later ones", () => {
  const { database, add, names, makeRoom } = fullDatabase();
  const committed = [];
  for (const name of ["a", "b"])
    database.eventually(
      () => add(name),
      () => committed.push(name),
    );
  expect([database.retry(), committed]).toEqual([false, []]);
  makeRoom();
  add("c");
  database.retry();
  expect([names(), committed]).toEqual([
    ["a", "b", "c"],
    ["a", "b"],
  ]);
});
