import { expect, test } from "vitest";
import { checkRequirements } from "./dockerfile.ts";

test("a requirement needs one version", () => {
  const pinned = ["a==1.0", "b[c] == 2 # note", "-r more.txt", "./sim", "d @ https://example.org/d.whl", "# e", ""];
  const loose = ["f", "g>=1", "h==1.*", 'i; python_version == "3.8"'];
  const lines = checkRequirements([...pinned, ...loose].join("\r\n")).map(({ line }) => line);
  expect(lines).toEqual(loose.map((_, index) => pinned.length + index + 1));
});
