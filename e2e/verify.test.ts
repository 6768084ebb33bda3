import { join } from "node:path";
import { expect, test } from "vitest";
import { readOfficialFile } from "../src/records/verify-file.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";
import { RELEASED, released } from "./support/released.ts";

const RECEIPT = released("receipt.json").toString();
const AUDIT = released("touch.audit.json").toString();
const KEY = ["--key", JSON.parse(AUDIT).receipt.public_key];
const verify = (text: string, ...flags: string[]) =>
  benchwright(["verify", join(scratchFolder({ "file.json": text }), "file.json"), ...flags], { cwd: RELEASED });

test.each([
  ["an audit bundle", AUDIT, true],
  ["a bare receipt", RECEIPT, false],
])("without a key, %s is only consistent", async (_, text, resimulated) => {
  const run = await verify(text, "--json");
  expect([run.status, run.json()]).toMatchObject([3, { status: "consistent", resimulated }]);
});

test("without a key, nothing says verified, and a changed file still fails", async () => {
  const run = await verify(AUDIT);
  expect([run.status, run.stdout]).toEqual([3, expect.stringMatching(/^Consistent, but .*--key/m)]);
  expect(run.stdout).not.toContain("Verified");
  expect((await verify(RECEIPT.replace('"score": 1', '"score": 0.5'))).status).toBe(1);
});

test("says that a bundle's reference script is not covered", async () => {
  const audit = JSON.parse(AUDIT);
  audit.benchmark.files["reference.ts"] = btoa("export const act = () => [0];");
  const run = await verify(JSON.stringify(audit), ...KEY);
  expect([run.status, run.stdout]).toEqual([0, expect.stringMatching(/No check covers .* script.*: reference\.ts\./)]);
});

test("a receipt with a repeated key is refused", async () => {
  const run = await verify(RECEIPT.replace("{", '{\n"score": 0.2,'), ...KEY);
  expect([run.status, run.stderr]).toEqual([1, expect.stringMatching(/the key "score" is repeated on line \d+/)]);
});

test.each([
  ["spelt with an escape", RECEIPT.replace("{", '{"\\u0073core": 0.2,'), '"score" is repeated'],
  [
    "among the metrics",
    RECEIPT.replace('"metrics": {', '"metrics": {"success_rate": 0,'),
    '"success_rate" is repeated',
  ],
  ["in a bundle's episode", AUDIT.replace('"steps":', '"steps":1,"steps":'), '"steps" is repeated'],
  ["nested too deep to tell", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, "more than 100 deep"],
])("so is one %s", (_, text, message) => {
  expect(() => readOfficialFile(text, "file.json")).toThrow(message);
});
