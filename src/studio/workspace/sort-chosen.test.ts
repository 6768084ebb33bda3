import { zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { PACKS, readPackIndex } from "../../files/packs/packs.ts";
import { sortChosen } from "./sort-chosen.ts";
import { unpackZip } from "./zip.ts";

// It reads the page's address.
vi.mock("../app/launch.ts", () => ({ launch: {} }));

const chosen = (path: string, content: Uint8Array | string = "") => [path, new File([content], path.split("/").at(-1))];
const zipOf = (paths) => zipSync(Object.fromEntries(paths.map((path) => [path, new Uint8Array()])), { level: 0 });

test("each file of one drop is sorted by what it is, and a folder stays whole", async () => {
  const [first, second, third] = await Promise.all(PACKS.map(async (pack) => [...(await readPackIndex(pack)).keys()]));
  const receipt = '{ "kind": "receipt" }';
  const { official, runs, packs, zips, others } = await sortChosen([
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
  expect(others.map(([path]) => path)).toEqual(["checkout/README.md", "spec.json", "work/receipt.json"]);
  expect([official, runs, zips.map(({ file }) => file)].map((files) => files.map(({ name }) => name))).toEqual([
    ["receipt.json"],
    ["run.BWR"],
    ["mine.zip"],
  ]);
});

const metaworld = [...(await readPackIndex(PACKS[0])).keys()];

test.each([
  {
    layout: "a checkout inside the user's folder",
    root: "lab/Metaworld/metaworld/assets/",
    own: ["lab/spec.yaml", "lab/LICENSE", "lab/Metaworld-notes/a.md"],
    leftOut: ["lab/Metaworld/setup.py", "lab/Metaworld/mine.yaml"],
  },
  { layout: "bare assets under their own path", root: "lab/metaworld/assets/", own: ["lab/spec.yaml"], leftOut: [] },
  { layout: "loose assets", root: "", own: ["spec.yaml", "work/a.xml"], leftOut: ["objects/mine.xml"] },
  { layout: "a checkout alone", root: "M/metaworld/assets/", own: [], leftOut: ["M/pyproject.toml", "M/README.md"] },
])("each file beside a pack is added or named, in a folder and in a zip: $layout", async ({ root, own, leftOut }) => {
  const paths = [...metaworld.map((path) => root + path), ...own, ...leftOut];
  const folder = await sortChosen(paths.map((path) => chosen(path)));
  expect(folder).toMatchObject({ packs: [{ root }], leftOut });
  expect(folder.others.map(([path]) => path)).toEqual(own);

  const zip = zipOf(paths);
  const zipped = await sortChosen([chosen("lab.zip", zip)]);
  expect(zipped).toMatchObject({ packs: [{ root }], leftOut });
  expect(zipped.zips.flatMap(({ only }) => [...unpackZip("lab.zip", zip, { only }).keys()])).toEqual(own);
});

test("a pack's zip that is alone in a folder stays a file", async () => {
  const sorted = await sortChosen([chosen("kept/assets.zip", zipOf(metaworld))]);
  expect([sorted.packs, sorted.others.map(([path]) => path)]).toEqual([[], ["kept/assets.zip"]]);
});
