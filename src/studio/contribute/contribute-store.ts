import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { EnvConfig } from "../../manifest/manifest.ts";

/** The form. Its `form` is the request's case. */
export interface Draft {
  form: "benchmark" | "extension" | "manifest" | "task";
  descriptions: Partial<Record<Draft["form"], string>>;
  /** The checklist's items that are ticked. */
  ticked: string[];
  /** The served benchmark that a manifest or a task is for. */
  benchmark: string;
  /** What was typed over each served benchmark's fields. */
  manifests: Record<string, string>;
  challenge: string;
  envConfig: EnvConfig;
  nEpisodes?: number;
  target?: number;
  baseline?: number;
  quota?: number;
}

interface ContributeState {
  draft: Draft;
  /** A maintainer's, by proposal, until they are sent. */
  comments: Record<string, string>;
}

const EMPTY: Draft = {
  form: "benchmark",
  descriptions: {},
  ticked: [],
  benchmark: "",
  manifests: {},
  challenge: "",
  envConfig: {},
  nEpisodes: 50,
};

/** What was typed outlives a reload, as the connection does. */
export const useContribute = create<ContributeState>()(
  persist((): ContributeState => ({ draft: EMPTY, comments: {} }), {
    name: "benchwright.1.contribute",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function editDraft(changes: Partial<Draft>): void {
  useContribute.setState(({ draft }) => ({ draft: { ...draft, ...changes } }));
}

export function editComment(id: string, comment: string): void {
  useContribute.setState(({ comments }) => ({ comments: { ...comments, [id]: comment } }));
}
