import { expect, test } from "vitest";
import { encodeText } from "./file-source.ts";
import { decodeXml, encodeXml } from "./xml-text.ts";

test("an edited file reads back the same, whatever encoding it declares", () => {
  const text = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?><mujoco model="Tür 把手"/>`;
  for (const encoding of ["ISO-8859-1", "Shift_JIS", "UTF-16", "UTF-8"])
    expect(decodeXml(encodeXml(text(encoding)))).toBe(text(encoding));
  expect(encodeXml(text("UTF-8"))).toEqual(encodeText(text("UTF-8")));
});
