import { type Diagnostic, type Finding, hasErrors, type Path, type TextRange } from "../../../core/diagnostic.ts";
import { Refusal, refuseUnlessSmallText } from "../../../document/limits.ts";
import { asEdited, Lines, type Position, type Span } from "../../../document/text.ts";
import type { LiberoTask } from "../task.ts";
import { bindTask } from "./bind.ts";
import { type BddlProblem, readProblem } from "./problem.ts";
import { type Scope, scopeOf } from "./scope.ts";
import { type Blame, type List, readForms } from "./syntax.ts";

const MOST_DIAGNOSTICS = 200;
const START: Span = { from: 0, to: 0 };

/**
 * A BDDL text with all that can be told without its assets. Paths are those of a spec: `success` is the goal and
 * `init_state` the start, and a region is under `regions` by its full name.
 */
export class BddlDocument {
  readonly lines: Lines;
  readonly diagnostics: Diagnostic[] = [];
  /** These three hold as much as could be read, even from a half-typed text. */
  readonly forms: List;
  readonly problem: BddlProblem;
  readonly scope: Scope | undefined;
  /** Only where there is no error. */
  readonly task: LiberoTask | undefined;

  constructor(text: string) {
    this.lines = new Lines(asEdited(text));
    const found: [Span, Omit<Finding, "path">][] = [];
    const blame: Blame = (where, code, message, { severity = "error", suggestion } = {}) => {
      // One error past the limit is still kept, or a flood of warnings could pass a faulty file.
      if (found.length < MOST_DIAGNOSTICS || (severity === "error" && !hasError))
        found.push([where, { severity, code, message, ...(suggestion && { suggestion }) }]);
      hasError ||= severity === "error";
    };
    let hasError = false;
    /** One fault of form makes many names seem wrong, so each stage speaks only if those before it found no error. */
    const nextStage = (): Blame => (hasError ? () => {} : blame);

    this.forms = this.#readForms(blame);
    this.problem = readProblem(this.forms, nextStage());
    const blameNames = nextStage();
    this.scope = scopeOf(this.problem, blameNames);
    const task = this.scope && bindTask(this.problem, this.scope, blameNames);

    const parts = this.#parts();
    for (const [where, finding] of found.sort(([a], [b]) => a.from - b.from))
      this.diagnostics.push({ ...finding, path: pathAt(parts, where.from) ?? [], ...this.lines.rangeOf(where) });
    this.task = hasErrors(this.diagnostics) ? undefined : task;
  }

  /** Of the nearest part that `path` begins with; the problem's name where there is none. */
  rangeOf(path: Path): TextRange {
    const part = this.#parts().findLast(([own]) => own.every((key, depth) => key === path[depth]));
    const [own, span] = part ?? [[], this.problem.name ?? START];
    return this.lines.rangeOf(own.length === 1 ? (span as List).items[0] : span);
  }

  pathAt(position: Position): Path | undefined {
    return pathAt(this.#parts(), this.lines.offsetOf(position));
  }

  /** Outer parts come first. */
  #parts(): [Path, Span][] {
    const { sections, regions, init, goal } = this.problem;
    const keys: Record<string, string> = { ":goal": "success", ":init": "init_state" };
    return [
      ...[...sections].map(([key, list]): [Path, Span] => [[keys[key] ?? key.slice(1)], list]),
      ...regions.map(({ name, span }): [Path, Span] => [["regions", name], span]),
      ...init.map((atom, at): [Path, Span] => [["init_state", at], atom]),
      ...goal.map((atom, at): [Path, Span] => [["success", "all", at], atom]),
    ];
  }

  #readForms(blame: Blame): List {
    try {
      refuseUnlessSmallText(this.lines.text);
      return readForms(this.lines, blame);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      blame({ from: error.offset, to: error.offset }, error.code, error.message);
      return { ...START, items: [] };
    }
  }
}

function pathAt(parts: readonly [Path, Span][], offset: number): Path | undefined {
  return parts.findLast(([, { from, to }]) => from <= offset && offset <= to)?.[0];
}
