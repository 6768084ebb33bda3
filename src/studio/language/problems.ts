import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { useAnalysis } from "./analysis-store.ts";
import { restOfLine } from "./origin.ts";

export interface Problem extends Omit<Diagnostic, "path"> {
  file: string;
}

/** By source, such as `lint`. Each is listed under the editor and marked in its file. */
export const useProblems = create<{ sources: Record<string, readonly Problem[]> }>(() => ({ sources: {} }));

/** Replaces what `source` reported before. Only `lint` decides whether a file is valid. */
export function reportProblems(source: string, problems: readonly Problem[]): void {
  useProblems.setState(({ sources }) => ({ sources: { ...sources, [source]: problems } }));
}

/** The same problem where its cause lies, such as in an included model. The rest of that line is its range. */
export function atOrigin(problem: Problem): Problem {
  const { origin } = problem;
  return origin ? { ...problem, file: origin.file, ...restOfLine(origin) } : problem;
}

/** The files that have errors. */
export function useProblemFiles(): string[] {
  return useProblems(
    useShallow(({ sources }) => {
      const errors = Object.values(sources).flatMap((problems) =>
        problems.filter(({ severity }) => severity === "error"),
      );
      return [...new Set(errors.flatMap(({ file, origin }) => [file, origin?.file ?? file]))];
    }),
  );
}

useAnalysis.subscribe(({ checked }, before) => {
  if (checked === before.checked) return;
  reportProblems(
    "lint",
    [...checked].flatMap(([file, { diagnostics }]) => diagnostics.map((diagnostic) => ({ ...diagnostic, file }))),
  );
});
