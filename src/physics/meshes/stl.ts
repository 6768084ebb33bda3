import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { decodeText } from "../../files/file-source.ts";
import { refuseManyFaces, type Surface } from "./surface.ts";

/** Binary or ASCII. */
export function readStl(bytes: Uint8Array): Surface[] {
  // The loader believes a binary file's count of faces, and takes the memory for them before it reads any.
  const stated = bytes.length < 84 ? Infinity : new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true);
  const isBinary = 84 + 50 * stated <= bytes.length;
  if (isBinary) refuseManyFaces(stated);
  const geometry = new STLLoader().parse(isBinary ? bytes.slice(0, 84 + 50 * stated).buffer : wholeText(bytes));
  const corners = geometry.getAttribute("position").array as Float32Array;
  refuseManyFaces(corners.length / 9);
  return [{ corners }];
}

/** From the first `solid` to the last `endsolid`, which the loader would look for again from each later `solid`. */
function wholeText(bytes: Uint8Array): string {
  const text = decodeText(bytes).toLowerCase().trimStart();
  const end = text.lastIndexOf("endsolid");
  if (!text.startsWith("solid") || end < 84) throw new Error("it is cut short, or is no STL file");
  return text.slice(0, end + "endsolid".length);
}
