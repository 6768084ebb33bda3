import { decodeText, encodeText } from "../../files/file-source.ts";

/** Whether an object or a group starts between two faces. */
export function hasSeveralObjects(obj: Uint8Array): boolean {
  const text = decodeText(obj);
  return /^[ \t]*[og]\s/m.test(text.slice(Math.max(text.search(/^[ \t]*f\s/m), 0), text.lastIndexOf("\nf")));
}

export function joinObjects(obj: Uint8Array): Uint8Array {
  return encodeText(decodeText(obj).replace(/^[ \t]*[og](?=\s).*/gm, ""));
}

/** An OBJ file of triangles, given as nine numbers each, in which equal corners are one vertex. */
export function writeObj(corners: Float32Array): Uint8Array {
  const vertices: string[] = [];
  const faces: string[] = [];
  // A hash table of each vertex's first corner and number. With text for keys, a large mesh takes seconds.
  const firsts = new Int32Array(corners.length).fill(-1);
  const numbers = new Int32Array(corners.length);
  const bits = new Int32Array(corners.map((value) => value + 0).buffer);

  function vertexAt(start: number): number {
    let hash = 0;
    for (let at = start; at < start + 3; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ bits[at], 0x9e3779b1);
    for (let slot = (hash >>> 0) % firsts.length; ; slot = (slot + 1) % firsts.length) {
      const first = firsts[slot];
      if (first < 0) {
        firsts[slot] = start;
        numbers[slot] = vertices.push(`v ${corners[start]} ${corners[start + 1]} ${corners[start + 2]}\n`);
      } else if (
        bits[first] !== bits[start] ||
        bits[first + 1] !== bits[start + 1] ||
        bits[first + 2] !== bits[start + 2]
      )
        continue;
      return numbers[slot];
    }
  }

  for (let start = 0; start < corners.length; start += 9)
    faces.push(`f ${vertexAt(start)} ${vertexAt(start + 3)} ${vertexAt(start + 6)}\n`);
  return encodeText(vertices.join("") + faces.join(""));
}
