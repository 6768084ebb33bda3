import { BenchwrightError } from "../../core/error.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { type PythonChoice, referenceOf } from "../policy-choice.ts";

export async function pythonPolicy(choice: PythonChoice, _: PolicySpaces): Promise<LoadedPolicy> {
  const remedy = `Run it with: benchwright run BENCHMARK --policy ${referenceOf(choice)}`;
  throw new BenchwrightError("bad-policy", `A browser cannot run Python. ${remedy}`);
}
