import { join } from "node:path";
import { PYTHON_PACKAGE, startPython } from "../../policy/python/process.node.ts";
import type { Connect } from "../hosting/remote.ts";

export function connectPython(role: "adapter" | "gymnasium", quiet: boolean): Connect {
  return (onReply, onExit) => startPython({ role, quiet, onReply, onExit });
}

/** What serves `gymnasium:ID`. */
export const GYMNASIUM_ADAPTER = join(PYTHON_PACKAGE, "ale_gym/gymnasium_adapter.py");
