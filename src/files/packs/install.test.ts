import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { decodeText, encodeText } from "../file-source.ts";
import { downloadOrigin } from "./download.ts";
import { installPack, LARGEST_FILE_BYTES } from "./install.ts";
import { installedPacks } from "./installed.ts";
import { listingAt } from "./listing.node.ts";
import { requirePack, zipListing } from "./listing.ts";
import { packNamed } from "./packs.ts";
import { packStore } from "./store.node.ts";
import { servePack } from "./testing/pack-server.ts";

// A small pack under the real one's name. The mesh is binary: its line ends are data.
const TEXTS = vi.hoisted(() => ({
  "scenes/a.xml": "<mujoco>\n</mujoco>\n",
  "meshes/a.stl": "\0\r\n",
  "textures/a b.png": "pixels",
}));
vi.mock("./indexes/metaworld.json", async () => {
  const { checksum, isTexture } = await import("./checksum.ts");
  const sums = Object.entries(TEXTS).map(([path, text]) => [
    path,
    isTexture(path) ? null : checksum(new TextEncoder().encode(text)),
  ]);
  return { default: Object.fromEntries(sums) };
});

const pack = packNamed("metaworld");
let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "benchwright-"));
  vi.stubEnv("BENCHWRIGHT_HOME", home);
  return () => rmSync(home, { recursive: true });
});

const under = (root: string, texts: object = TEXTS) =>
  Object.fromEntries(Object.entries(texts).map(([path, text]) => [root + path, text]));
const zipOf = (texts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, encodeText(text)])));
const fromZip = async (zip: Uint8Array) => installPack(pack, await requirePack(pack, zipListing("copy.zip", zip)));
const installed = async (path: string) => decodeText((await installedPacks.read(`@metaworld/${path}`)) as Uint8Array);
const stored = () => readdirSync(home, { recursive: true }).map((path) => String(path).replaceAll("\\", "/"));

async function serve(read: Parameters<typeof servePack>[1]) {
  const server = await servePack(pack, read);
  onTestFinished(server.close);
  return downloadOrigin(pack, server.url);
}
const whole = (path: string) => encodeText(TEXTS[path] ?? "MIT");

test("a missing pack gives the command, but only for files that it would bring", async () => {
  await expect(installed("scenes/a.xml")).rejects.toMatchObject({
    code: "missing-pack",
    message: expect.stringContaining("benchwright assets add metaworld"),
  });
  for (const path of ["@metaworld/scenes/b.xml", "@metaworld/../x", "@other/scenes/a.xml", "scenes/a.xml"])
    expect(await installedPacks.read(path)).toBeUndefined();
  expect(() => packNamed("metawrld")).toThrow('Did you mean "metaworld"?');
});

describe("from a copy", () => {
  test.each(["", "assets/", "Metaworld-7ea2/metaworld/assets/"])("finds the root at '%s' in a zip", async (root) => {
    await fromZip(zipOf({ ...under(root), "docs/textures/a b.png": "a decoy" }));
    for (const [path, text] of Object.entries(TEXTS)) expect(await installed(path)).toBe(text);
  });

  test("takes a Windows checkout with its licence, and stores the same bytes", async () => {
    const texts = { ...under("metaworld/assets/", { ...TEXTS, "scenes/a.xml": "<mujoco>\r\n</mujoco>\r\n" }) };
    for (const [path, text] of Object.entries({ ...texts, LICENSE: "MIT" })) {
      mkdirSync(dirname(join(home, "clone", path)), { recursive: true });
      writeFileSync(join(home, "clone", path), text);
    }
    await installPack(pack, await requirePack(pack, await listingAt(join(home, "clone"))));
    expect(await installed("scenes/a.xml")).toBe(TEXTS["scenes/a.xml"]);
    expect(existsSync(join(packStore.locate(pack), "LICENSE"))).toBe(true);
    const backslashed = Object.entries(texts).map(([path, text]) => [path.replaceAll("/", "\\"), text]);
    expect(await fromZip(zipOf(Object.fromEntries(backslashed)))).toMatchObject({ files: 3 });
  });

  test("any texture will do; other changes are refused and leave the installed copy alone", async () => {
    await fromZip(zipOf({ ...TEXTS, "textures/a b.png": "repainted" }));
    const before = stored();
    await expect(fromZip(zipOf({ ...TEXTS, "meshes/a.stl": "\0\n" }))).rejects.toThrow("its meshes/a.stl differs");
    await expect(fromZip(zipOf({ "scenes/a.xml": TEXTS["scenes/a.xml"] }))).rejects.toThrow(/it lacks/);
    expect([stored(), await installed("textures/a b.png")]).toEqual([before, "repainted"]);
    await fromZip(zipOf(TEXTS));
    expect([stored(), await installed("textures/a b.png")]).toEqual([before, "pixels"]);
  });

  test("writes only what the index names", async () => {
    await fromZip(zipOf({ ...TEXTS, "../../../escaped": "x", "/absolute": "x", "scenes/extra.xml": "x" }));
    expect(stored().filter((path) => /escaped|absolute|extra/.test(path))).toEqual([]);
  });

  test("names what is wrong with the path, the zip or its sizes", async () => {
    await expect(listingAt(join(home, "none"))).rejects.toMatchObject({ code: "missing-file" });
    await expect(fromZip(zipOf(TEXTS).slice(0, 200))).rejects.toMatchObject({ code: "bad-zip" });
    await expect(fromZip(zipOf({ "notes.txt": "" }))).rejects.toThrow("has no file of the Meta-World pack");
    // Its directory claims a size that the stored bytes do not have.
    const huge = Buffer.from(zipSync({ "scenes/a.xml": encodeText("x") }, { level: 0 }));
    const sizeInDirectory = huge.indexOf("PK\x01\x02") + 24;
    huge.writeUInt32LE(LARGEST_FILE_BYTES + 1, sizeInDirectory);
    await expect(zipListing("huge.zip", huge).read("scenes/a.xml")).rejects.toMatchObject({ code: "too-large" });
    expect(stored()).toEqual([]);
  });

  test("a copy from a newer release is refused, and a damaged one counts as missing", async () => {
    await fromZip(zipOf(TEXTS));
    writeFileSync(join(packStore.locate(pack), "pack.json"), '{"format": 2}');
    await expect(installed("scenes/a.xml")).rejects.toMatchObject({ code: "newer-format" });
    writeFileSync(join(packStore.locate(pack), "pack.json"), "{");
    await expect(installed("scenes/a.xml")).rejects.toMatchObject({ code: "missing-pack" });
  });
});

describe("by download", () => {
  test("reports progress, and tries again after a refusal", async () => {
    let refusals = 1;
    const origin = await serve((path, response) =>
      refusals-- > 0 ? response.writeHead(429).end() && null : whole(path),
    );
    const counts: number[] = [];
    await installPack(pack, origin, { onProgress: ({ files, waitSeconds }) => waitSeconds ?? counts.push(files) });
    expect([counts, await installed("textures/a b.png")]).toEqual([[1, 2, 3], "pixels"]);
  });

  test("a connection that breaks off installs nothing, even in a file that has no checksum", async () => {
    const origin = await serve((path, response) => {
      if (!path.endsWith(".png")) return whole(path);
      response.writeHead(200, { "content-length": 6 }).write("pix", () => response.destroy());
      return null;
    });
    await expect(installPack(pack, origin)).rejects.toMatchObject({ code: "download-failed" });
    expect(await packStore.has(pack)).toBe(false);
    await installPack(pack, await serve(whole));
    expect(await installed("textures/a b.png")).toBe("pixels");
  });

  test("cancelling installs nothing", async () => {
    const stop = new AbortController();
    const origin = await serve((path) => (path.endsWith(".png") ? null : whole(path)));
    const options = { signal: stop.signal, onProgress: () => stop.abort() };
    await expect(installPack(pack, origin, options)).rejects.toMatchObject({ code: "cancelled" });
    expect(await packStore.has(pack)).toBe(false);
  });

  const inOneSecond = { date: "Mon, 01 Jan 2001 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2001 00:00:01 GMT" };
  test.each([
    [429, { "retry-after": "1" }],
    [403, { "retry-after": "1" }],
    [503, inOneSecond],
  ])("waits as long as a status of %i asks", async (status, headers) => {
    const refusedAt = new Map<string, number>();
    const origin = await serve((path, response) => {
      if (path === "LICENSE" || Date.now() >= (refusedAt.get(path) ?? Infinity) + 1000) return whole(path);
      // A request that comes too early is refused for good.
      response.writeHead(refusedAt.has(path) ? 404 : status, headers).end();
      refusedAt.set(path, Date.now());
      return null;
    });
    const waits: number[] = [];
    await installPack(pack, origin, { onProgress: ({ waitSeconds }) => waitSeconds && waits.push(waitSeconds) });
    expect([waits[0], await installed("textures/a b.png")]).toEqual([1, "pixels"]);
  });

  test.each(["3600", "0"])("keeps what arrived before a limit that lasts (%s s), and resumes", async (after) => {
    let arrived = 0;
    const limited = await serve((path, response) => {
      if (!path.endsWith(".stl")) return whole(path);
      vi.waitUntil(() => arrived === 2, 20_000).then(() => response.writeHead(429, { "retry-after": after }).end());
      return null;
    });
    const installing = installPack(pack, limited, { onProgress: ({ files }) => (arrived = files) });
    await expect(installing).rejects.toThrow(`asks for a wait of ${after} s. Nothing was installed, but`);
    await expect(installed("scenes/a.xml")).rejects.toMatchObject({ code: "missing-pack" });

    writeFileSync(`${packStore.locate(pack)}.download/scenes/a.xml`, "damaged meanwhile");
    const asked: string[] = [];
    await installPack(pack, await serve((path) => asked.push(path) && whole(path)));
    expect(asked.sort()).toEqual(["LICENSE", "meshes/a.stl", "scenes/a.xml"]);
    for (const [path, text] of Object.entries(TEXTS)) expect(await installed(path)).toBe(text);
    expect(stored().filter((path) => path.includes("download"))).toEqual([]);
  });

  test("a wait can be cancelled", async () => {
    const stop = new AbortController();
    const origin = await serve((_, response) => response.writeHead(429, { "retry-after": "600" }).end() && null);
    const options = { signal: stop.signal, onProgress: () => setTimeout(() => stop.abort()) };
    await expect(installPack(pack, origin, options)).rejects.toMatchObject({ code: "cancelled" });
  });

  test("a page from a captive portal, or a bad address, is refused", async () => {
    await expect(installPack(pack, await serve(() => encodeText("Sign in")))).rejects.toThrow(/differs/);
    await installPack(pack, await serve(whole));
    expect(await installed("textures/a b.png")).toBe("pixels");
    expect(() => downloadOrigin(pack, "mirror.example")).toThrow("not an http(s):// address");
  });
});
