// The choice between states and pictures, which every suite offers.
import type { EnvConfig, FieldSpec } from "../manifest/manifest.ts";

/** Pixels. Two such pictures fit one message of a default gRPC client. */
const LARGEST_SIZE = 768;

export const WITH_IMAGES: FieldSpec["when"] = { obs_mode: ["image"] };

/** `size` is the original's default. */
export function imageFields(size: number): Record<string, FieldSpec> {
  return {
    obs_mode: {
      type: "enum",
      values: ["low_dim", "image"],
      default: "low_dim",
      desc: "Whether the policy gets the objects' poses, or camera images in their place",
    },
    camera_size: {
      type: "int",
      range: [1, LARGEST_SIZE],
      default: size,
      when: WITH_IMAGES,
      desc: "The width and height of each image, in pixels",
    },
  };
}

/** Nothing where the observation has no images. */
export function imageSizeOf({ obs_mode, camera_size }: EnvConfig): number | undefined {
  return obs_mode === "image" ? (camera_size as number) : undefined;
}
