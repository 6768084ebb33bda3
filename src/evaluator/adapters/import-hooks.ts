// Node's module hooks for an adapter's file: it may be TypeScript, and may lie where no package is installed.
import { readFile } from "node:fs/promises";
import type { LoadHook, ResolveHook } from "node:module";
import { transform } from "sucrase";

const LIBRARY = "./index.js";

export const resolve: ResolveHook = (specifier, context, next) =>
  next(specifier === "benchwright" ? new URL(LIBRARY, import.meta.url).href : specifier, context);

export const load: LoadHook = async (url, context, next) => {
  if (!/^file:.*\.m?ts$/.test(url)) return next(url, context);
  const text = await readFile(new URL(url), "utf8");
  const { code } = transform(text, { transforms: ["typescript"], disableESTransforms: true });
  return { format: "module", source: code, shortCircuit: true };
};
