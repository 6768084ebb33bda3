import { basename, dirname } from "pathe";
import { BenchwrightError } from "../document/error.ts";
import { closest } from "../document/suggest.ts";
import { type FileSource, sourceAt } from "../files/file-source.ts";
import type { PolicyChoice } from "./policy-choice.ts";
import { gatherScript } from "./script/imports.ts";

const BUILT_IN = ["zero", "random", "reference", "planner"] as const;

/** A policy by its name, file or address. Its files are named from its own folder, so its digest is the same anywhere. */
export async function readPolicy(nameOrPath: string, files: FileSource): Promise<PolicyChoice> {
  const kind = BUILT_IN.find((name) => name === nameOrPath);
  if (kind) return { kind };
  if (!/\.(m?[jt]s|onnx)$/i.test(nameOrPath)) {
    const near = closest(nameOrPath, BUILT_IN);
    const hint = near
      ? `Did you mean "${near}"?`
      : `Give ${BUILT_IN.join(", ")}, a .ts, .js or .onnx file, or a ws:// address.`;
    throw new BenchwrightError("unknown-policy", `Unknown policy "${nameOrPath}". ${hint}`);
  }
  const bytes = await files.read(nameOrPath);
  if (!bytes) throw new BenchwrightError("missing-file", `Cannot find the policy ${nameOrPath}.`);
  const entry = basename(nameOrPath);
  return { kind: "script", entry, files: await gatherScript(entry, bytes, sourceAt(files, dirname(nameOrPath))) };
}
