/** Pixels. The engine holds several raw copies of each texture, and scanned objects come with huge ones. */
const HALVED_FROM = 2048;

/** The same bytes for the same bytes, by which the engine knows a scene that it has compiled. */
const made = new WeakMap<Uint8Array, Promise<Uint8Array>>();

/** Where the first chunk after a PNG's header starts. */
const AFTER_HEADER = 33;

interface Pixels {
  width: number;
  height: number;
  channels: number;
  data: Uint8Array;
}

function viewOf(png: Uint8Array): DataView {
  return new DataView(png.buffer, png.byteOffset, png.length);
}

/** The chunk from which the engine takes a texture's colour space, or nothing. */
function srgbMark(png: Uint8Array): Uint8Array {
  const view = viewOf(png);
  // Each has its length, its type and a checksum, of four bytes each, around its data.
  for (let at = AFTER_HEADER; at + 12 <= png.length; at += 12 + view.getUint32(at))
    if (String.fromCharCode(...png.subarray(at + 4, at + 8)) === "sRGB")
      return png.subarray(at, at + 12 + view.getUint32(at));
  return new Uint8Array();
}

/** The next mipmap, rounded as the renderer rounds it. An odd side loses its last pixel. */
function halve({ width, height, channels, data }: Pixels): Pixels {
  const half = new Uint8Array((width >> 1) * (height >> 1) * channels);
  const row = width * channels;
  for (let y = 0, to = 0; y + 1 < height; y += 2) {
    for (let pixel = y * row; pixel + channels < (y + 1) * row; pixel += 2 * channels) {
      for (let at = pixel; at < pixel + channels; at++) {
        const upper = (data[at] + data[at + channels] + 1) >> 1;
        half[to++] = (upper + ((data[at + row] + data[at + row + channels] + 1) >> 1) + 1) >> 1;
      }
    }
  }
  return { width: width >> 1, height: height >> 1, channels, data: half };
}

/** Halving leaves the smaller mipmaps as they were, so only a close look shows it. */
function isHalved(width: number, height: number): boolean {
  return Math.max(width, height) >= HALVED_FROM && Math.min(width, height) > 1;
}

async function shrink(png: Uint8Array): Promise<Uint8Array> {
  if (!isHalved(viewOf(png).getUint32(16), viewOf(png).getUint32(20))) return png;
  const { decode, encode } = await import("fast-png");
  const image = decode(png);
  if (image.depth !== 8 || image.palette) return png;
  let pixels = image as Pixels;
  while (isHalved(pixels.width, pixels.height)) pixels = halve(pixels);
  const small = encode(pixels, { zlib: { level: 0 } });
  const parts = [small.subarray(0, AFTER_HEADER), srgbMark(png), small.subarray(AFTER_HEADER)];
  return new Uint8Array(await new Blob(parts as BlobPart[]).arrayBuffer());
}

/** What is no image stays as it is, for the engine to refuse with the file's name. */
export function smallTexture(png: Uint8Array): Promise<Uint8Array> {
  const small = made.get(png) ?? shrink(png).catch(() => png);
  made.set(png, small);
  return small;
}
