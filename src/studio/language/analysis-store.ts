import { create } from "zustand";
import type { FileMap } from "../../files/file-source.ts";
import type { Analysis } from "./analyse.ts";

export interface CheckedFile extends Analysis {
  /** Each path that the check asked for, with what it found there. */
  inputs: ReadonlyMap<string, Uint8Array | undefined>;
}

interface AnalysisState {
  /** The open documents and the subject. A model that the subject uses is checked as part of it. */
  checked: ReadonlyMap<string, CheckedFile>;
  /** The spec, suite, task or lone model that is previewed. */
  subject?: string;
  /** Whether an edit is still to be checked. */
  busy: boolean;
  /** Why nothing can be checked. */
  failure?: string;
}

export const useAnalysis = create<AnalysisState>(() => ({ checked: new Map(), busy: true }));

export function isCurrent({ inputs }: CheckedFile, files: FileMap): boolean {
  return [...inputs].every(([path, bytes]) => files.get(path) === bytes);
}

/** Resolves once the preview and the problems reflect everything typed so far. */
export function settled(): Promise<void> {
  return new Promise((resolve) => {
    if (!useAnalysis.getState().busy) return resolve();
    const unsubscribe = useAnalysis.subscribe(({ busy }) => {
      if (busy) return;
      unsubscribe();
      resolve();
    });
  });
}
