import { basename, dirname } from "pathe";
import { BenchwrightError } from "../core/error.ts";
import { closest } from "../core/suggest.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { type FileSource, layeredSource, sourceAt } from "../files/file-source.ts";
import { installedPacks } from "../files/packs/installed.ts";
import { gatherScript } from "../files/script-imports.ts";
import { BUILT_IN_POLICIES } from "../manifest/keys.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { PolicyChoice } from "./policy-choice.ts";
import { BUNDLED_RECIPES } from "./recipes/bundled.ts";

async function requireFile(what: string, path: string, files: FileSource): Promise<Uint8Array> {
  const bytes = await files.read(path);
  if (bytes) return bytes;
  throw new BenchwrightError("missing-file", `Cannot find the ${what} ${path}.`);
}

async function readConfig(path: string, files: FileSource): Promise<Uint8Array> {
  const bytes = BUNDLED_RECIPES.get(path) ?? (await files.read(path));
  if (bytes) return bytes;
  const recipes = path.includes(".") ? "" : ` The bundled recipes are ${[...BUNDLED_RECIPES.keys()].join(", ")}.`;
  throw new BenchwrightError("missing-file", `Cannot find the policy config ${path}.${recipes}`);
}

async function readServer(url: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  if (!URL.canParse(url))
    throw new BenchwrightError("unknown-policy", `"${url}" is not an address such as ws://localhost:8000.`);
  if (configPath === undefined) return { kind: "openpi", url };
  const [{ parseSettings }, { openpiSchema }] = await Promise.all([
    import("./settings.ts"),
    import("./openpi/settings.ts"),
  ]);
  const settings = parseSettings(openpiSchema, configPath, await readConfig(configPath, files));
  return { kind: "openpi", url, settings };
}

async function readModel(path: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  const bytes = await requireFile("policy", path, files);
  let settings: Uint8Array | undefined;
  if (configPath !== undefined) {
    if (BUNDLED_RECIPES.has(configPath))
      throw new BenchwrightError("usage", `The recipe ${configPath} is for a ws:// address or a Python class.`);
    settings = await requireFile("policy config", configPath, files);
    // Checked here, while its faults can still be told under its own name.
    const [{ parseSettings }, { sidecarSchema }] = await Promise.all([
      import("./settings.ts"),
      import("./onnx/sidecar.ts"),
    ]);
    parseSettings(sidecarSchema, configPath, settings);
  }
  const { gatherModel } = await import("./onnx/files.ts");
  const entry = basename(path);
  return { kind: "onnx", entry, files: await gatherModel(entry, bytes, sourceAt(files, dirname(path)), settings) };
}

async function readPython(reference: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  const [file, className] = reference.split(/(?<=\.py):/i);
  if (!className) throw new BenchwrightError("unknown-policy", `Name the policy's class too, as in ${file}:Policy.`);
  await requireFile("policy", file, files);
  if (configPath === undefined) return { kind: "python", file, className };
  const { keywordsSchema, parseSettings } = await import("./settings.ts");
  const bytes = await readConfig(configPath, files);
  if (!BUNDLED_RECIPES.has(configPath))
    return { kind: "python", file, className, settings: parseSettings(keywordsSchema, configPath, bytes) };
  const { recipeSchema } = await import("./recipes/schema.ts");
  return { kind: "python", file, className, recipe: parseSettings(recipeSchema, configPath, bytes) };
}

async function readLerobot(folder: string, files: FileSource, path?: string): Promise<PolicyChoice> {
  const { readCheckpoint } = await import("./python/lerobot-checkpoint.ts");
  return readCheckpoint(folder, files, path === undefined ? undefined : { path, bytes: await readConfig(path, files) });
}

/**
 * A policy by its name, file or address. Its files are named from its own folder, so its digest is the same anywhere.
 * `configPath` holds a server's settings or a Python class's keywords, or stands in for a model's sidecar.
 */
export async function readPolicy(nameOrPath: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  if (/^wss?:/i.test(nameOrPath)) return readServer(nameOrPath, files, configPath);
  if (/^lerobot:/i.test(nameOrPath)) return readLerobot(nameOrPath.slice("lerobot:".length), files, configPath);
  if (/\.onnx$/i.test(nameOrPath)) return readModel(nameOrPath, layeredSource(files, installedPacks), configPath);
  if (/\.py(:[^/\\]*)?$/i.test(nameOrPath)) return readPython(nameOrPath, files, configPath);
  if (configPath !== undefined)
    throw new BenchwrightError(
      "usage",
      `A policy config is for an ONNX model, a Python class or a ws:// address, not for ${nameOrPath}.`,
    );
  if (/\.m?[jt]s$/i.test(nameOrPath)) {
    const entry = basename(nameOrPath);
    const bytes = await requireFile("policy", nameOrPath, files);
    return { kind: "script", entry, files: await gatherScript(entry, bytes, sourceAt(files, dirname(nameOrPath))) };
  }
  const kind = BUILT_IN_POLICIES.find((name) => name === nameOrPath);
  if (kind) return { kind };
  const near = closest(nameOrPath, BUILT_IN_POLICIES);
  const hint = near
    ? `Did you mean "${near}"?`
    : `Give ${BUILT_IN_POLICIES.join(", ")}, a .ts, .js or .onnx file, FILE.py:CLASS, lerobot:PATH, or a ws:// address.`;
  throw new BenchwrightError("unknown-policy", `Unknown policy "${nameOrPath}". ${hint}`);
}

/** `chosen`, with what the policy's recipe asks for in those of the benchmark's fields that it leaves open. */
export function withRecipeConfig({ manifest }: Benchmark, policy: PolicyChoice, chosen: EnvConfig = {}): EnvConfig {
  const recipe = policy.kind === "openpi" ? policy.settings : policy.kind === "python" ? policy.recipe : undefined;
  if (!recipe?.env_config) return chosen;
  const asked = Object.entries(recipe.env_config);
  return { ...Object.fromEntries(asked.filter(([key]) => Object.hasOwn(manifest.env_config_schema, key))), ...chosen };
}

/** What runs when the user names no policy. */
export function defaultPolicyName(benchmark: Benchmark, envConfig: EnvConfig): string {
  return benchmark.select(envConfig).scenarios.every((scenario) => scenario.referencePolicy) ? "reference" : "random";
}
