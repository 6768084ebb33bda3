import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { version } from "../package.json";
import { CLI } from "./support/cli.ts";

test("the built command runs by itself, as a link on PATH runs it after a rebuild", () => {
  expect(execFileSync(CLI, ["--version"], { encoding: "utf8" })).toContain(version);
});
