/** Pixels. The engine holds several raw copies of each texture, and scanned objects come with huge ones. */
const LONGEST_SIDE = 1024;

/** The same bytes for the same bytes, by which the engine knows a scene that it has compiled. */
const made = new WeakMap<Uint8Array, Promise<Uint8Array>>();

/** Where the first chunk after a PNG's header starts. */
const AFTER_HEADER = 33;

function chunksOf(png: Uint8Array): Uint8Array[] {
  const view = new DataView(png.buffer, png.byteOffset, png.length);
  const chunks: Uint8Array[] = [];
  // Each has its length, its type and a checksum, of four bytes each, around its data.
  for (let at = AFTER_HEADER; at + 12 <= png.length; at += 12 + view.getUint32(at))
    chunks.push(png.subarray(at, at + 12 + view.getUint32(at)));
  return chunks;
}

function marksSrgb(chunk: Uint8Array): boolean {
  return String.fromCharCode(...chunk.subarray(4, 8)) === "sRGB";
}

/** The engine takes a texture's colour space from this mark, which a browser's encoder sets as it likes. */
function withMarkOf(original: Uint8Array, png: Uint8Array): Blob {
  const rest = chunksOf(png).filter((chunk) => !marksSrgb(chunk));
  return new Blob([png.subarray(0, AFTER_HEADER), ...chunksOf(original).filter(marksSrgb), ...rest] as BlobPart[]);
}

async function shrink(png: Uint8Array): Promise<Uint8Array> {
  const image = await createImageBitmap(new Blob([png as BlobPart]), { colorSpaceConversion: "none" });
  try {
    const scale = LONGEST_SIDE / Math.max(image.width, image.height);
    if (scale >= 1) return png;
    const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(scale * side)));
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, width, height);
    const small = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    return new Uint8Array(await withMarkOf(png, small).arrayBuffer());
  } finally {
    image.close();
  }
}

/** What is no image stays as it is, for the engine to refuse with the file's name. */
export function smallTexture(png: Uint8Array): Promise<Uint8Array> {
  const small = made.get(png) ?? shrink(png).catch(() => png);
  made.set(png, small);
  return small;
}
