import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { textFiles } from "../../files/file-source.ts";
import { readShareFragment, shareFragment } from "./share-link.ts";
import { packZip, unpackZip } from "./zip.ts";

const text = strToU8("text");

test("a zip gives its files back, without what tools leave in a folder", () => {
  const files = textFiles({ "ü/a.yaml": "a".repeat(100_000), "empty.txt": "", constructor: "b" });
  expect(unpackZip("x.zip", packZip(files))).toEqual(files);
  const cluttered = zipSync({ "a\\b.xml": text, "./c.xml": text, "__MACOSX/._b.xml": text, "a/.DS_Store": text });
  expect([...unpackZip("x.zip", cluttered).keys()]).toEqual(["a/b.xml", "c.xml"]);
});

test.each(["../a.xml", "a/../../b.xml", "/etc/a.xml", "C:/a.xml", "@benchwright/robots/arm7/arm7.xml", "a\nb"])(
  "the entry %j refuses the whole zip",
  (name) => {
    expect(() => unpackZip("x.zip", zipSync({ "fine.xml": text, [name]: text }))).toThrow(/x\.zip.*nothing was added/);
  },
);

test("limits hold whether the zip states its size truly or not", () => {
  const zip = zipSync({ "big.xml": new Uint8Array(4 << 20) });
  expect(() => unpackZip("x.zip", zip, { mostBytes: 1 << 20 })).toThrow("more than 1 MiB");
  const directory = Buffer.from(zip).indexOf("PK\x01\x02");
  new DataView(zip.buffer).setUint32(directory + 24, 10, true);
  expect(() => unpackZip("x.zip", zip, { mostBytes: 1 << 20 })).toThrow("larger than the zip says");
  const many = Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`f${index}`, text]));
  expect(() => unpackZip("x.zip", zipSync(many, { level: 0 }))).toThrow("more than 5000 files");
  expect(() => unpackZip("x.zip", text)).toThrow("x.zip cannot be read");
});

test("a link of format 1 stays readable, and a newer or an oversized one is refused", () => {
  const read = (fragment: string) => readShareFragment(new URLSearchParams(fragment.slice(1)));
  const files = textFiles({ "a/b.yaml": "name: b\n" });
  expect(
    read(
      "#format=1&open=a%2Fb.yaml&share=UEsDBBQAAAAIAEwjnV0WcP94CgAAAAgAAAAIAAAAYS9iLnlhbWzLS8xNtVJI4gIAUEsBAhQAFAAAAAgATCOdXRZw_3gKAAAACAAAAAgAAAAAAAAAAAAAAAAAAAAAAGEvYi55YW1sUEsFBgAAAAABAAEANgAAADAAAAAAAA",
    ),
  ).toEqual({ files, open: "a/b.yaml" });
  const fragment = shareFragment(files, "a/b.yaml");
  expect(read(fragment).files).toEqual(files);
  expect(() => read(fragment.replace("format=1", "format=2"))).toThrow("newer Benchwright");
  const bomb = Buffer.from(zipSync({ a: new Uint8Array(17 << 20) })).toString("base64url");
  expect(() => read(`#format=1&open=a&share=${bomb}`)).toThrow("more than 16 MiB");
});
