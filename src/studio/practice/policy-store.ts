import { create } from "zustand";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { readPolicy } from "../../policy/read-policy.ts";
import { launch } from "../app/launch.ts";
import { usePreview } from "../preview/preview-store.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";
import { onFilesMoved, useWorkspace, workspaceSource } from "../workspace/workspace-store.ts";

/** A script that is being typed is read once the keys rest. */
const REREAD_AFTER_MS = 400;
const CHOSEN = `policy.${launch.folder ?? ""}`;
/** The name that stands for the server at `address`. */
export const SERVER = "ws://";

interface OfficialChoice {
  name?: string;
  address?: string;
  /** A server's settings: a bundled recipe, or a file of the workspace. */
  config?: string;
}

interface PolicyState {
  /** A built-in's name, a file of the workspace, or `SERVER`. */
  name: string;
  /** As typed so far. The viewport calls it only once it is entered. */
  address: string;
  /** Why it cannot be read, in which case the viewport keeps the last one that could. */
  problem?: string;
  /** What was chosen for an official score instead. Choosing anew for practice ends it. */
  official: OfficialChoice;
}

export const usePolicy = create<PolicyState>(() => {
  const earlier = readPreference(CHOSEN);
  const { name = "reference", address = "", official } = isRecord(earlier) ? earlier : {};
  return { name: String(name), address: String(address), official: isRecord(official) ? official : {} };
});

usePolicy.subscribe(({ name, address, official }) => writePreference(CHOSEN, { name, address, official }));
onFilesMoved((moved) => {
  // A folder may be named like a built-in policy or a recipe.
  const follow = (name: string): string => (useWorkspace.getState().files.has(moved(name)) ? moved(name) : name);
  const { name, official } = usePolicy.getState();
  usePolicy.setState({ name: follow(name) });
  chooseOfficial({ name: official.name && follow(official.name), config: official.config && follow(official.config) });
});

export function chooseOfficial(choice: OfficialChoice): void {
  usePolicy.setState(({ official }) => ({ official: { ...official, ...choice } }));
}

export function setServerAddress(address: string): void {
  usePolicy.setState({ address });
  chooseOfficial({ address: undefined });
}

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

export async function readChosenPolicy(): Promise<PolicyChoice> {
  const { name, address } = usePolicy.getState();
  if (name === SERVER && !/^wss?:\/\/./i.test(address.trim()))
    throw new BenchwrightError("unknown-policy", "Give the server's address, such as ws://localhost:8000.");
  return readPolicy(name === SERVER ? address.trim() : name, workspaceSource());
}

async function refresh(): Promise<void> {
  const { name, address } = usePolicy.getState();
  try {
    // Until there is an address the viewport stands still, and no run starts.
    const policy: PolicyChoice = name === SERVER && address === "" ? { kind: "zero" } : await readChosenPolicy();
    if (usePolicy.getState().name !== name) return;
    if (!isSameChoice(policy, usePreview.getState().policy)) usePreview.setState({ policy });
    usePolicy.setState({ problem: undefined });
  } catch (error) {
    if (usePolicy.getState().name === name) usePolicy.setState({ problem: messageOf(error) });
  }
}

export function choosePolicy(name: string): void {
  if (name !== usePolicy.getState().name) chooseOfficial({ name: undefined });
  usePolicy.setState({ name });
  refresh();
}

/** Keeps the chosen policy current as its files are edited. Returns its end. */
export function watchPolicyFiles(): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  // The workspace may not have been read yet.
  if (useWorkspace.getState().files.size > 0 || !isPolicyFile(usePolicy.getState().name)) refresh();
  return useWorkspace.subscribe(({ files }, before) => {
    if (files === before.files || !isPolicyFile(usePolicy.getState().name)) return;
    clearTimeout(timer);
    timer = setTimeout(refresh, before.files.size === 0 ? 0 : REREAD_AFTER_MS);
  });
}
