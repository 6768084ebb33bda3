import { create } from "zustand";
import { messageOf } from "../../core/error.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { readPolicy } from "../../policy/read-policy.ts";
import { usePreview } from "../preview/preview-store.ts";
import { useWorkspace, workspaceSource } from "../workspace/workspace-store.ts";

/** A script that is being typed is read once the keys rest. */
const REREAD_AFTER_MS = 400;

interface PolicyState {
  /** As on the command line: a built-in's name, a file of the workspace, or an address. */
  name: string;
  /** Why it cannot be read, in which case the viewport keeps the last one that could. */
  problem?: string;
}

export const usePolicy = create<PolicyState>(() => ({ name: "reference" }));

export function isPolicyFile(path: string): boolean {
  return /(?<!\.d)\.(m?[jt]s|onnx)$/i.test(path);
}

/** A file that did not change keeps its array. */
function isSameChoice(a: PolicyChoice, b: PolicyChoice): boolean {
  if (!("files" in a && "files" in b)) return JSON.stringify(a) === JSON.stringify(b);
  return (
    a.entry === b.entry &&
    a.files.size === b.files.size &&
    [...a.files].every(([path, bytes]) => b.files.get(path) === bytes)
  );
}

export function readChosenPolicy(): Promise<PolicyChoice> {
  return readPolicy(usePolicy.getState().name, workspaceSource());
}

async function refresh(): Promise<void> {
  try {
    const policy = await readChosenPolicy();
    if (!isSameChoice(policy, usePreview.getState().policy)) usePreview.setState({ policy });
    usePolicy.setState({ problem: undefined });
  } catch (error) {
    usePolicy.setState({ problem: messageOf(error) });
  }
}

export function choosePolicy(name: string): void {
  usePolicy.setState({ name });
  refresh();
}

/** Keeps the chosen policy current as its files are edited. Returns its end. */
export function watchPolicyFiles(): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return useWorkspace.subscribe(({ files }, before) => {
    if (files === before.files || !isPolicyFile(usePolicy.getState().name)) return;
    clearTimeout(timer);
    timer = setTimeout(refresh, REREAD_AFTER_MS);
  });
}
