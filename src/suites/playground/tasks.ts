import { parseDocument } from "../../document/parse.ts";
import type { BenchmarkSummary } from "../../env/benchmark.ts";
import { decodeText, type FileMap, textFiles } from "../../files/file-source.ts";

export const SUITE = "playground";

/** Its spec is `specs/ROBOT-TASK.yaml`. */
export interface Task {
  embodiment: string;
  robot: string;
  task: string;
}

export const TASKS: readonly Task[] = [
  { embodiment: "quadruped", robot: "go1", task: "joystick" },
  { embodiment: "quadruped", robot: "spot", task: "joystick" },
  { embodiment: "humanoid", robot: "g1", task: "joystick" },
  { embodiment: "humanoid", robot: "h1", task: "joystick" },
  { embodiment: "hand", robot: "leap", task: "reorient" },
  { embodiment: "two_arms", robot: "aloha", task: "handover" },
  { embodiment: "two_arms", robot: "aloha", task: "peg-insertion" },
];

const TEXTS = import.meta.glob<string>("./*", { base: "./specs", query: "?raw", import: "default", eager: true });

/** The specs, and what they name that is not of the pack. */
export const SPEC_FILES: FileMap = textFiles(
  Object.fromEntries(Object.entries(TEXTS).map(([path, text]) => [path.slice("./".length), text])),
);

/** The keys of a spec that are read before it is bound. */
interface TaskSpec extends Record<string, unknown> {
  instruction: string;
  scene: string;
  max_steps: number | string;
  env_config_schema?: { steps?: { default: number; range: [number, number] } };
  robots?: Record<string, string>;
  reference_policy?: string;
}

const parsed = new Map<string, unknown>();

export function parsedFile(path: string): unknown {
  if (!parsed.has(path)) parsed.set(path, parseDocument(decodeText(SPEC_FILES.get(path) as Uint8Array), path).value);
  return parsed.get(path);
}

export function specPath({ robot, task }: Task): string {
  return `${robot}-${task}.yaml`;
}

export function specOf(task: Task): TaskSpec {
  return parsedFile(specPath(task)) as TaskSpec;
}

export function benchmarkName({ robot, task }: Task): string {
  return `${SUITE}/${robot}-${task}`;
}

/** Of one task, or of the evaluator that selects among them all. */
export function summaryOf(task?: Task): BenchmarkSummary {
  const { instruction, max_steps, env_config_schema } = specOf(task ?? TASKS[0]);
  const robots = [...new Set((task ? [task] : TASKS).map(({ robot }) => robot))];
  return {
    name: task ? benchmarkName(task) : SUITE,
    instruction: task ? instruction : "MuJoCo Playground's walkers, hand and two arms.",
    supported_robots: robots,
    default_robot: robots[0],
    max_steps: env_config_schema?.steps?.default ?? Number(max_steps),
  };
}
