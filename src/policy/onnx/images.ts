import { sizeOf } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";
import { type Model, misfit, tensorOf } from "./model.ts";

/** How an image goes into an input. */
export interface ImageLayout {
  dims: number[];
  channels: number;
  /** Whether its channels come first. */
  isPlanar: boolean;
}

/** As against a matrix of doubles, which is laid out as any list of numbers. */
export function isImage({ dtype, shape }: Space): boolean {
  return shape.length >= 2 && shape.length <= 3 && dtype !== "float64";
}

export function hasImageAxes(model: Model, input: string): boolean {
  return tensorOf(model, "input", input).shape.length >= 3;
}

/** Goes by the input's sizes. Axes before the image's, such as a batch, get the size 1. */
export function layOutImage(model: Model, input: string, { name, shape }: Space): ImageLayout {
  const wanted = tensorOf(model, "input", input).shape;
  const [height, width, channels = 1] = shape;
  const layouts = [
    { axes: [height, width, channels], isPlanar: false },
    { axes: [channels, height, width], isPlanar: true },
  ];
  const fitting = layouts
    .map(({ axes, isPlanar }) => ({ dims: [...wanted.slice(3).map(() => 1), ...axes], channels, isPlanar }))
    .filter(({ dims }) => wanted.every((size, axis) => typeof size !== "number" || size <= 0 || size === dims[axis]));
  // With one channel, both have the same bytes. Otherwise only the model's author knows, unless a size tells.
  if (fitting.length === 1 || (fitting.length > 1 && channels === 1)) return fitting[0];
  const advice =
    fitting.length > 1
      ? "which could have its channels first or last. Export it with fixed sizes that tell"
      : `but the image "${name}" is [${shape.join(", ")}], of ${sizeOf(shape)} numbers. Give the camera the model's size`;
  throw misfit(model.name, `The input "${input}" is [${wanted.join(", ")}], ${advice}.`);
}
