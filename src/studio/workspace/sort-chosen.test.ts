import { zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { PACKS, readPackIndex } from "../../files/packs/packs.ts";
import { sortChosen } from "./sort-chosen.ts";

// It reads the page's address.
vi.mock("../app/launch.ts", () => ({ launch: {} }));

const chosen = (path: string, content: Uint8Array | string = "") => [path, new File([content], path.split("/").at(-1))];

test("each file of one drop is sorted by what it is, and a folder stays whole", async () => {
  const [first, second, third] = await Promise.all(PACKS.map(async (pack) => [...(await readPackIndex(pack)).keys()]));
  const zipOf = (paths) => zipSync(Object.fromEntries(paths.map((path) => [path, new Uint8Array()])), { level: 0 });
  const receipt = '{ "kind": "receipt" }';
  const { packs, others, ...rest } = await sortChosen([
    chosen("a.zip", zipOf(first)),
    chosen("b.zip", zipOf(second)),
    ...third.map((path) => chosen(`checkout/assets/${path}`)),
    chosen("checkout/README.md"),
    chosen("mine.zip", zipOf(["spec.yaml"])),
    chosen("receipt.json", receipt),
    chosen("run.BWR"),
    chosen("spec.json", '{ "max_steps": 1 }'),
    chosen("work/receipt.json", receipt),
    chosen("work/.git/config"),
  ]);
  expect(packs.map(({ root }) => root)).toEqual(["", "", "checkout/assets/"]);
  expect(others.map(([path]) => path)).toEqual(["spec.json", "work/receipt.json"]);
  expect(Object.values(rest).map((files) => files.map(({ name }) => name))).toEqual([
    ["receipt.json"],
    ["run.BWR"],
    ["mine.zip"],
  ]);
});
