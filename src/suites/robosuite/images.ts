import type { LazyTerm } from "../../env/observer.ts";
import type { Stage } from "../../env/stage.ts";
import { loadRasteriser, type Rasteriser } from "../../render/rasteriser.ts";

/** All that places what is seen. Reading the first finishes the forward pass, which rewrites the others. */
const POSES = ["subtree_com", "xpos", "xquat", "xmat", "geom_xpos", "geom_xmat", "site_xpos", "site_xmat"] as const;

export interface Imaging {
  /** Present where the scene is compiled with visuals. */
  rasteriser?: Rasteriser;
  /** The cameras that are observed, if any, in square pictures. */
  observed?: { cameras: readonly string[]; size: number };
}

export async function imagingOf(
  visuals: boolean,
  cameras: readonly string[],
  size: number | undefined,
): Promise<Imaging> {
  if (size !== undefined) return { rasteriser: await loadRasteriser(), observed: { cameras, size } };
  return visuals ? { rasteriser: await loadRasteriser() } : {};
}

export interface Images {
  terms: LazyTerm[];
  /** Notes the poses that the terms will show. */
  expose(): void;
}

function bottomUp(pixels: Uint8Array, height: number): Uint8Array {
  const [flipped, row] = [new Uint8Array(pixels.length), pixels.length / height];
  for (let y = 0; y < height; y++) flipped.set(pixels.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  return flipped;
}

/** The original takes its pictures within a control step. Here they are drawn later, of the poses of that moment. */
export function images(stage: Stage, { cameras, size }: NonNullable<Imaging["observed"]>): Images {
  const { physics } = stage;
  const exposed = POSES.map((name) => physics.allocateMemory(physics.data[name].length));

  function adopt(poses: readonly Float64Array[]): void {
    for (const [at, name] of POSES.entries()) physics.data[name].set(poses[at]);
  }

  function draw(camera: string): Uint8Array {
    const present = POSES.map((name) => physics.data[name].slice());
    adopt(exposed);
    try {
      return bottomUp(stage.cameras.render({ camera, width: size, height: size }).data, size);
    } finally {
      adopt(present);
    }
  }

  return {
    terms: cameras.map((camera) => {
      const { space, view } = stage.cameras.term(`${camera}_image`, { camera, width: size, height: size });
      return { space, view: { ...view, isBottomUp: true }, compute: () => draw(camera) };
    }),
    expose() {
      for (const [at, name] of POSES.entries()) exposed[at].set(physics.data[name]);
    },
  };
}
