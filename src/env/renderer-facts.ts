import { counted } from "../core/counted.ts";
import { listSome } from "../core/suggest.ts";
import { digestFiles } from "../files/digest.ts";
import { textFiles } from "../files/file-source.ts";
import { isOnlySeen, standInsAmong } from "../files/packs/stand-ins.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { RENDERER_REVISION } from "../render/picture.ts";
import type { Benchmark } from "./benchmark.ts";

/** What decides the pixels of a run, beyond its benchmark's digest. Results and receipts hold it as it is. */
export interface RendererFacts {
  revision: number;
  /** Of the textures and meshes of asset packs that are only seen. */
  assets_digest?: string;
  /** Those of them that are not the originals. */
  stand_ins?: string[];
}

/** Nothing where no observation of the run reads a camera. */
export async function rendererFacts(benchmark: Benchmark, envConfig: EnvConfig): Promise<RendererFacts | undefined> {
  if (!benchmark.select(envConfig).scenarios.some(({ readsCamera }) => readsCamera)) return undefined;
  const bundle = (await benchmark.wholeBundle?.(envConfig)) ?? benchmark.bundle;
  const seen = new Map([...(bundle?.files ?? [])].filter(([path]) => isOnlySeen(path)));
  const stand_ins = standInsAmong(seen);
  return {
    revision: RENDERER_REVISION,
    ...(seen.size > 0 && { assets_digest: digestFiles(seen) }),
    ...(stand_ins.length > 0 && { stand_ins }),
  };
}

export function drawsAlike(a: RendererFacts | undefined, b: RendererFacts | undefined): boolean {
  return a?.revision === b?.revision && a?.assets_digest === b?.assets_digest;
}

/** The digest of a result or a receipt: the benchmark's own, joined with what its cameras see of asset packs. */
export function runDigest(digest: string, { assets_digest }: Partial<RendererFacts> = {}): string {
  return assets_digest ? digestFiles(textFiles({ digest, assets_digest })) : digest;
}

/** For whoever reads the score. */
export function standInWarning({ stand_ins }: Partial<RendererFacts> = {}): string | undefined {
  if (!stand_ins) return undefined;
  const cause = `The asset packs have ${counted(stand_ins.length, "stand-in")} for what cameras see (${listSome(stand_ins)})`;
  return `${cause}, so this is a different benchmark from the published one. Install the packs from their source.`;
}
