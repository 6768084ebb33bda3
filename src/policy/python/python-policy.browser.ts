import { BenchwrightError } from "../../core/error.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import type { PythonChoice } from "../policy-choice.ts";

export async function pythonPolicy({ file, className }: PythonChoice, _: PolicySpaces): Promise<LoadedPolicy> {
  const remedy = `Run it with: benchwright run BENCHMARK --policy ${file}:${className}`;
  throw new BenchwrightError("bad-policy", `A browser cannot run Python. ${remedy}`);
}
