import { expect, test } from "vitest";
import * as inBrowser from "./running-sha256.browser.ts";
import * as inNode from "./running-sha256.node.ts";

test.each([inBrowser, inNode])("a copy goes on by itself, to the standard's digest of abc", ({ startSha256 }) => {
  const first = startSha256();
  first.update(Buffer.from("ab"));
  const copy = first.copy();
  first.update(Buffer.from("x"));
  copy.update(Buffer.from("c"));
  expect(Buffer.from(copy.digest()).toString("hex")).toBe(
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
  );
});
