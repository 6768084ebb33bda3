/** Triangles of one colour. */
export interface Surface {
  /** Nine numbers for each triangle. */
  corners: Float32Array;
  rgba?: number[];
}

/** Finely tessellated CAD parts have a tenth of this. */
export const MOST_FACES = 2_000_000;

export function refuseManyFaces(count: number): void {
  if (count > MOST_FACES) throw new Error(`it has more than ${MOST_FACES} faces, which is the limit`);
}
