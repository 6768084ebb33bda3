// What Node and each browser's workers both draw.
import { resolveConfig } from "../../src/catalog/env-config.ts";
import { openBundle } from "../../src/catalog/open.ts";
import type { BenchmarkBundle } from "../../src/env/benchmark.ts";
import { digestBytes } from "../../src/files/digest.ts";
import { memorySource, textFiles } from "../../src/files/file-source.ts";
import { createPhysics } from "../../src/physics/load-physics.ts";
import { readModel } from "../../src/physics/model/read-model.ts";
import type { Physics } from "../../src/physics/physics.ts";
import { LOOKS } from "../../src/render/looks.ts";
import { PICTURE_KINDS } from "../../src/render/picture.ts";
import { createRenderer } from "../../src/render/renderer.ts";
import { SHOWCASE } from "../../src/render/testing/showcase.ts";

export interface FrameCase {
  /** Its files are pairs, which MessagePack can carry. Without one, the scene is `SHOWCASE`. */
  bundle?: Omit<BenchmarkBundle, "files"> & { files: [string, Uint8Array][] };
  cameras: string[];
}

async function openScene({ bundle }: FrameCase): Promise<{ physics: Physics; advance(): void }> {
  if (!bundle) {
    const model = await readModel(memorySource(textFiles({ "scene.xml": SHOWCASE })), "scene.xml");
    const physics = await createPhysics(model, { visuals: true });
    return { physics, advance: () => physics.step(50) };
  }
  const benchmark = await openBundle({ ...bundle, files: new Map(bundle.files) });
  const env = await benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv({ visuals: true });
  env.reset({ seed: 7 });
  return { physics: env.physics, advance: () => env.step(env.actionSpace.high) };
}

/** The digest of each picture. */
export async function drawAll(cases: FrameCase[], takesShortcuts: boolean): Promise<string[]> {
  const digests = [];
  for (const each of cases) {
    const { physics, advance } = await openScene(each);
    const renderer = await createRenderer(physics, { takesShortcuts });
    const requests = [
      ...LOOKS.flatMap((look) => [{ look }, { look }, { look }]),
      ...PICTURE_KINDS.map((kind) => ({ kind })),
    ];
    for (const request of requests) {
      advance();
      for (const camera of each.cameras) {
        const { data } = renderer.render({ camera, width: 128, height: 97, ...request });
        digests.push(digestBytes(new Uint8Array(data.buffer)));
      }
    }
    renderer.close();
    physics.close();
  }
  return digests;
}
