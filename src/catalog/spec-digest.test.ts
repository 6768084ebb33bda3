import { expect, test } from "vitest";
import { textFiles } from "../files/file-source.ts";
import { specDigest } from "./spec-digest.ts";

test("an entry is covered even where it is named like a script", () => {
  const digestOf = (text: string) => specDigest("spec.mjs", textFiles({ "spec.mjs": text }));
  expect(digestOf("max_steps: 1")).not.toBe(digestOf("max_steps: 2"));
});

test.each(["suite.yaml", "suite.mjs"])("no other file can stand for the entry %s", (entry) => {
  const served = specDigest("suite.yaml", textFiles({ "suite.yaml": "max_steps: 1" }), "near");
  const lookalike = textFiles({ [entry]: "max_steps: 2", "//near": '{"max_steps":1}' });
  expect(specDigest(entry, lookalike, "near")).not.toBe(served);
});
