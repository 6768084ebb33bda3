import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { decodeText, encodeText } from "../file-source.ts";
import { downloadOrigin } from "./download.ts";
import { holdsPack, requirePack } from "./listing.ts";
import { borrowedPath, packNamed, readPackIndex } from "./packs.ts";

const pack = packNamed("playground");
const paths = [...(await readPackIndex(pack)).keys()];
const own = paths.filter((path) => !borrowedPath(pack, path)).map((path) => `playground/${path}`);
const lent = (folder: string) => paths.flatMap((path) => borrowedPath(pack, path) ?? []).map((path) => folder + path);
const listing = (listed: string[]) => ({ name: "copy", paths: listed, read: async (path: string) => encodeText(path) });
const { signal } = new AbortController();

const ASSETS = "mujoco_playground/_src/manipulation/aloha/xmls/assets";
const SAMPLES = [
  `${ASSETS}/socket_blue.png`,
  `${ASSETS}/tabletop.obj`,
  "mujoco_menagerie/unitree_g1/LICENSE",
  "LICENSE",
];
const readSamples = (origin) => Promise.all(SAMPLES.map(async (path) => decodeText(await origin.read(path, signal))));

test.each(["menagerie-main/", "playground/mujoco_playground/external_deps/mujoco_menagerie/"])(
  "what a pack borrows is found in a checkout at %s",
  async (folder) => {
    const both = listing([...own, "playground/LICENSE", ...lent(folder)]);
    expect(await readSamples(await requirePack(pack, both))).toEqual([
      `playground/${SAMPLES[0]}`,
      `${folder}aloha/assets/tabletop.obj`,
      `${folder}unitree_g1/LICENSE`,
      "playground/LICENSE",
    ]);
  },
);

test("an installed copy serves as an origin", async () => {
  expect(await readSamples(await requirePack(pack, listing([...paths, "LICENSE"])))).toEqual(SAMPLES);
});

test("one checkout alone is refused by naming both, and the lender's does not pass for the pack", async () => {
  await expect(requirePack(pack, listing(own))).rejects.toThrow(/no file of \S+menagerie. Give .* both/);
  expect(await Promise.all([own, lent("")].map((listed) => holdsPack(pack, listing(listed))))).toEqual([true, false]);
});

test("each file is downloaded from its own repository", async () => {
  const server = createServer((request, response) => response.end(request.url));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const [ours, theirs] = [pack, pack.borrows].map(({ repository, commit }) => `/${repository}/${commit}`);
  expect(await readSamples(downloadOrigin(pack, `http://127.0.0.1:${server.address().port}`))).toEqual([
    `${ours}/${SAMPLES[0]}`,
    `${theirs}/aloha/assets/tabletop.obj`,
    `${theirs}/unitree_g1/LICENSE`,
    `${ours}/LICENSE`,
  ]);
});
