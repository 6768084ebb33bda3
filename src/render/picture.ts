import { BenchwrightError } from "../core/error.ts";
import { unknownWord } from "../core/suggest.ts";
import { quote } from "../core/values.ts";
import { LOOKS, type Look } from "./looks.ts";

export { OVERVIEW } from "../physics/visuals/overview.ts";

/** Raise it with any change to a pixel, once a release has had it. */
export const RENDERER_REVISION = 1;

/** Pixels. Drawing takes up to 200 bytes for each. */
export const LONGEST_SIDE = 2048;

/** Rows run from the top. */
export interface Pictures {
  rgb: { dtype: "uint8"; shape: [height: number, width: number, channels: 3]; data: Uint8Array };
  /** Metres along the view axis, at each pixel's centre. It is the far plane's where there is nothing. */
  depth: { dtype: "float32"; shape: [height: number, width: number]; data: Float32Array };
  /** What OpenGL's depth buffer holds after the colours were drawn, from 0 at the near plane to 1 at the far one. */
  depth_buffer: Pictures["depth"];
  /** The body at each pixel's centre, or −1. Tendons, flexes and skins count as the world's. */
  segmentation: { dtype: "int32"; shape: [height: number, width: number]; data: Int32Array };
}

export type PictureKind = keyof Pictures;
export type Picture = Pictures[PictureKind];
export const PICTURE_KINDS: readonly PictureKind[] = ["rgb", "depth", "depth_buffer", "segmentation"];

export interface PictureRequest<Kind extends PictureKind = PictureKind> {
  /** A name or an id among the scene's cameras, or `OVERVIEW`. */
  camera: string | number;
  width: number;
  height: number;
  /** By default `rgb`. */
  kind?: Kind;
  /** By default the renderer's. */
  look?: Look;
}

export function requireChoice(what: string, given: unknown, known: readonly string[]): void {
  if (known.includes(given as string)) return;
  const message =
    typeof given === "string"
      ? unknownWord(what, given, known).message
      : `The ${what} must be a text, such as "${known[0]}", not ${quote(given)}.`;
  throw new BenchwrightError("bad-options", message);
}

/** Throws `bad-options` for a size, a kind or a look that cannot be drawn. */
export function requireDrawable({ width, height, kind, look }: Omit<PictureRequest, "camera">): void {
  for (const [name, side] of Object.entries({ width, height })) {
    if (!Number.isInteger(side) || side < 1 || side > LONGEST_SIDE)
      throw new BenchwrightError(
        "bad-options",
        `A picture's ${name} must be a whole number of pixels from 1 to ${LONGEST_SIDE}, not ${quote(side)}.`,
      );
  }
  if (kind !== undefined) requireChoice("kind of picture", kind, PICTURE_KINDS);
  if (look !== undefined) requireChoice("look", look, LOOKS);
}
