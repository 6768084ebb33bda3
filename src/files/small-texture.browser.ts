/** Pixels. The engine holds several raw copies of each texture, and scanned objects come with huge ones. */
const LONGEST_SIDE = 1024;

/** The same bytes for the same bytes, by which the engine knows a scene that it has compiled. */
const made = new WeakMap<Uint8Array, Promise<Uint8Array>>();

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
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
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
