import { startPython } from "../../policy/python/process.node.ts";
import type { Connect } from "../hosting/remote.ts";

export function connectPython(role: "adapter" | "gymnasium", quiet: boolean): Connect {
  return (onReply, onExit) => startPython({ role, quiet, onReply, onExit });
}
