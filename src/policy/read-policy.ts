import { basename, dirname } from "pathe";
import type { Benchmark } from "../benchmark/benchmark.ts";
import { BenchwrightError } from "../document/error.ts";
import { closest } from "../document/suggest.ts";
import { type FileSource, sourceAt } from "../files/file-source.ts";
import { gatherScript } from "../files/script-imports.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { gatherModel } from "./onnx/files.ts";
import type { PolicyChoice } from "./policy-choice.ts";

const BUILT_IN = ["zero", "random", "reference", "planner"] as const;

async function requireFile(what: string, path: string, files: FileSource): Promise<Uint8Array> {
  const bytes = await files.read(path);
  if (bytes) return bytes;
  throw new BenchwrightError("missing-file", `Cannot find the ${what} ${path}.`);
}

async function readServer(url: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  if (!URL.canParse(url))
    throw new BenchwrightError("unknown-policy", `"${url}" is not an address such as ws://localhost:8000.`);
  if (configPath === undefined) return { kind: "openpi", url };
  const [{ parseSettings }, { openpiSchema }] = await Promise.all([
    import("./settings.ts"),
    import("./openpi/settings.ts"),
  ]);
  const settings = parseSettings(openpiSchema, configPath, await requireFile("policy config", configPath, files));
  return { kind: "openpi", url, settings };
}

async function readModel(path: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  const bytes = await requireFile("policy", path, files);
  let settings: Uint8Array | undefined;
  if (configPath !== undefined) {
    settings = await requireFile("policy config", configPath, files);
    // Checked here, while its faults can still be told under its own name.
    const [{ parseSettings }, { sidecarSchema }] = await Promise.all([
      import("./settings.ts"),
      import("./onnx/sidecar.ts"),
    ]);
    parseSettings(sidecarSchema, configPath, settings);
  }
  const entry = basename(path);
  return { kind: "onnx", entry, files: await gatherModel(entry, bytes, sourceAt(files, dirname(path)), settings) };
}

async function readPython(reference: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  const [file, className] = reference.split(/(?<=\.py):/i);
  if (!className) throw new BenchwrightError("unknown-policy", `Name the policy's class too, as in ${file}:Policy.`);
  await requireFile("policy", file, files);
  if (configPath === undefined) return { kind: "python", file, className };
  const { keywordsSchema, parseSettings } = await import("./settings.ts");
  const settings = parseSettings(keywordsSchema, configPath, await requireFile("policy config", configPath, files));
  return { kind: "python", file, className, settings };
}

/**
 * A policy by its name, file or address. Its files are named from its own folder, so its digest is the same anywhere.
 * `configPath` holds a server's settings or a Python class's keywords, or stands in for a model's sidecar.
 */
export async function readPolicy(nameOrPath: string, files: FileSource, configPath?: string): Promise<PolicyChoice> {
  if (/^wss?:/i.test(nameOrPath)) return readServer(nameOrPath, files, configPath);
  if (/\.onnx$/i.test(nameOrPath)) return readModel(nameOrPath, files, configPath);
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
  const kind = BUILT_IN.find((name) => name === nameOrPath);
  if (kind) return { kind };
  const near = closest(nameOrPath, BUILT_IN);
  const hint = near
    ? `Did you mean "${near}"?`
    : `Give ${BUILT_IN.join(", ")}, a .ts, .js or .onnx file, FILE.py:CLASS, or a ws:// address.`;
  throw new BenchwrightError("unknown-policy", `Unknown policy "${nameOrPath}". ${hint}`);
}

/** What runs when the user names no policy. */
export function defaultPolicyName(benchmark: Benchmark, envConfig: EnvConfig): string {
  return benchmark.select(envConfig).scenarios.every((scenario) => scenario.referencePolicy) ? "reference" : "random";
}
