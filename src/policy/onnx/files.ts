import { dirname, isAbsolute, join, normalize } from "pathe";
import { type FileMap, type FileSource, recordingSource, sameBytes } from "../../files/file-source.ts";
import { isLfsPointer, type ModelGraph, readGraph } from "./graph.ts";
import { misfit } from "./model.ts";

/** The names that a model's settings may have; the first that exists counts. */
export function sidecarNames(model: string): string[] {
  return [".yaml", ".yml", ".json"].map((ending) => model + ending);
}

/** Where a file of weights lies. ONNX keeps them in the model's folder, so a model cannot have other files uploaded. */
export function weightsPath(entry: string, location: string): string | undefined {
  const path = normalize(location);
  return isAbsolute(path) || /^(\.\.(\/|$)|@)/.test(path) ? undefined : join(dirname(entry), path);
}

async function readWeightFile(
  entry: string,
  location: string,
  { weightFiles }: ModelGraph,
  source: FileSource,
): Promise<Uint8Array> {
  const named = weightsPath(entry, location);
  if (named === undefined)
    throw misfit(entry, `It keeps weights in ${location}, outside its folder. Export it with its weights beside it.`);
  // A model that is renamed along with its weights still holds their old name.
  const paths = new Set([named, ...(weightFiles.size === 1 ? [`${entry}.data`, `${entry}_data`] : [])]);
  const found: [path: string, bytes: Uint8Array][] = [];
  for (const path of paths) {
    const bytes = await source.read(path);
    if (bytes) found.push([path, bytes]);
  }
  if (found.length === 0)
    throw misfit(entry, `It keeps weights in ${named}, which is missing. Put that file beside it.`);
  const [path, bytes] = found[0];
  const isOwnName = path === named && path.startsWith(entry);
  const rival = isOwnName ? undefined : found.find(([, other]) => !sameBytes(bytes, other));
  if (rival)
    throw misfit(
      entry,
      `Its weights could be ${path} or ${rival[0]}, which differ. Move the wrong one to another folder.`,
    );
  if (isLfsPointer(bytes)) throw misfit(entry, `${path} is a Git LFS pointer, not the weights. Run "git lfs pull".`);
  const size = weightFiles.get(location) ?? 0;
  if (bytes.length < size)
    throw misfit(
      entry,
      `It needs ${size} bytes of ${path}, which has ${bytes.length}. Copy or export both files again.`,
    );
  return bytes;
}

/** The external weights, under the names that the model has for them. */
export async function readWeights(entry: string, graph: ModelGraph, source: FileSource): Promise<FileMap> {
  const weights = new Map<string, Uint8Array>();
  for (const location of graph.weightFiles.keys())
    weights.set(location, await readWeightFile(entry, location, graph, source));
  return weights;
}

/** A model with its weights and its sidecar, for which `settings` stands in. */
export async function gatherModel(
  entry: string,
  bytes: Uint8Array,
  source: FileSource,
  settings?: Uint8Array,
): Promise<FileMap> {
  const beside = recordingSource(source);
  await readWeights(entry, readGraph(entry, bytes), beside);
  if (!settings) for (const path of sidecarNames(entry)) await beside.read(path);
  const files = new Map([[entry, bytes], ...beside.files]);
  return settings ? files.set(sidecarNames(entry)[0], settings) : files;
}
