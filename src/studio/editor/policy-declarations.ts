import { DTYPES, sizeOf } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";

export interface Spaces {
  observation: readonly Space[];
  action: Space;
}

const MOST_LABELS = 40;

function describe({ shape, labels }: Space): string {
  const size = sizeOf(shape) === 1 ? "1 number" : `${shape.join(" × ")} numbers`;
  const text = labels ? `${size}: ${labels.slice(0, MOST_LABELS).join(", ")}` : size;
  return `/** ${text.replaceAll("*/", "* /")}. */`;
}

/** What `import type { … } from "benchwright"` means in a script. Without `spaces`, any term may exist. */
export function policyDeclarations(spaces?: Spaces): string {
  const terms = spaces?.observation.map(
    (space) => `${describe(space)}\n${JSON.stringify(space.name)}: ${DTYPES[space.dtype].array.name};`,
  );
  return `
declare module "benchwright" {
  export interface Observation {
    ${terms?.join("\n") ?? "[term: string]: Float64Array;"}
  }
  ${spaces ? describe(spaces.action) : ""}
  export type Action = ArrayLike<number>;
  export interface PolicyContext {
    /** The episode's index in its run, from 0. */
    readonly episode: number;
    /** Control steps taken so far. */
    readonly step: number;
    readonly instruction: string;
    readonly observationSpaces: { name: string; dtype: string; shape: number[] }[];
    readonly actionSpace: { name: string; shape: number[]; low: number[]; high: number[]; labels?: string[] };
    /** Uniform in [0, 1). It depends on the episode's index, never on its seed. */
    random(): number;
  }
  export interface Policy {
    reset?(context: PolicyContext): void;
    /** One action, or a list of them that is played to its end. */
    act(observation: Observation, context: PolicyContext): Action | readonly Action[];
  }
}
declare const console: Record<"log" | "info" | "warn" | "error", (...values: unknown[]) => void>;
`;
}
