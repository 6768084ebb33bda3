// Node's module hooks for an adapter's file: it may be TypeScript, and may lie where no package is installed.
import { readFile } from "node:fs/promises";
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import type { MessagePort } from "node:worker_threads";
import { transform } from "sucrase";

interface HookSettings {
  /** Is told the address of each file that `entry` leads to, but for the library's. */
  port: MessagePort;
  entry: string;
  /** The address that "benchwright" stands for. */
  library: string;
}

let settings: HookSettings;
const reported = new Set<string | undefined>();

export const initialize: InitializeHook<HookSettings> = (given) => {
  settings = given;
  reported.add(given.entry);
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (specifier === "benchwright") return next(settings.library, context);
  const resolved = await next(specifier, context);
  if (reported.has(context.parentURL) && resolved.url.startsWith("file:") && !reported.has(resolved.url)) {
    reported.add(resolved.url);
    settings.port.postMessage(resolved.url);
  }
  return resolved;
};

export const load: LoadHook = async (url, context, next) => {
  if (!/^file:.*\.m?ts$/.test(url)) return next(url, context);
  const text = await readFile(new URL(url), "utf8");
  const { code } = transform(text, { transforms: ["typescript"], disableESTransforms: true });
  return { format: "module", source: code, shortCircuit: true };
};
