import { realpathSync } from "node:fs";
import { createRequire, register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { dirname, normalize, relative } from "pathe";
import type { AdapterSources } from "./adapter-api.ts";

const IMPORT_HOOKS = "./adapter-imports-worker.js";
const LIBRARY = "./index.js";
const IN_PACKAGE = /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+))\//;

/** The hooks do not see what a CommonJS file requires. */
function withRequired(paths: string[]): Set<string> {
  const { cache } = createRequire(import.meta.url);
  const all = new Set(paths);
  for (const path of all) for (const { filename } of cache[path]?.children ?? []) all.add(filename);
  return all;
}

/** Imports an adapter's file. Its sources are the files that this loads; a package counts by its package.json. */
export async function importAdapter(
  file: string,
): Promise<{ exports: Record<string, unknown>; sources: AdapterSources }> {
  const real = realpathSync(file);
  const entry = pathToFileURL(real).href;
  const library = new URL(LIBRARY, import.meta.url).href;
  // First, since each of its modules would otherwise make a trip to the hooks' thread.
  await import(/* @vite-ignore */ library);
  const { port1, port2 } = new MessageChannel();
  register(IMPORT_HOOKS, import.meta.url, { data: { port: port2, entry, library }, transferList: [port2] });
  const exports = await import(/* @vite-ignore */ entry);

  const imported: string[] = [];
  for (let next = receiveMessageOnPort(port1); next; next = receiveMessageOnPort(port1))
    imported.push(fileURLToPath(next.message));
  const sources = [...withRequired(imported)].map((path) => {
    const [, folder, name] = IN_PACKAGE.exec(normalize(path)) ?? [];
    return name ? [`package:${name}`, `${folder}/package.json`] : [`module:${relative(dirname(real), path)}`, path];
  });
  // Sorted, so that of two copies of one package it is always the same that counts.
  return { exports, sources: Object.fromEntries(sources.sort()) };
}
