import type { FileMap, FileSource } from "../../files/file-source.ts";

/** The names that a model's settings may have; the first that exists counts. */
export function sidecarNames(model: string): string[] {
  return [".yaml", ".yml", ".json"].map((ending) => model + ending);
}

/** Where PyTorch's exporter puts the weights. */
export function weightsName(model: string): string {
  return `${model}.data`;
}

/** A model with what lies beside it. `settings` stands in for its sidecar. */
export async function gatherModel(
  entry: string,
  bytes: Uint8Array,
  source: FileSource,
  settings?: Uint8Array,
): Promise<FileMap> {
  const files = new Map([[entry, bytes]]);
  if (settings) files.set(sidecarNames(entry)[0], settings);
  for (const path of [weightsName(entry), ...(settings ? [] : sidecarNames(entry))]) {
    const found = await source.read(path);
    if (found) files.set(path, found);
  }
  return files;
}
