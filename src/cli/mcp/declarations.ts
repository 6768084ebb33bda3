// The tools for agents. The MCP server and tool_spec.json both come from here.
import { z } from "zod";
import { DEFAULT_EPISODES, MOST_EPISODES } from "../../runs/limits.ts";

const path = (what: string): z.ZodString =>
  z.string().min(1).describe(`${what}. Absolute, or relative to the server's first folder.`);
const benchmark = z.string().min(1).describe("A name from list_benchmarks, or the path of a spec or suite file.");
const choices = {
  env_config: z.record(z.string(), z.unknown()).optional().describe("Choices from the benchmark's manifest."),
  robot: z.string().optional().describe("One of the benchmark's supported robots, or a robot file."),
};

export const TOOLS = {
  list_benchmarks: {
    description: "List the bundled and registered benchmarks, with their robots and step limits.",
    input: z.strictObject({}),
  },
  register_benchmark_from_file: {
    description:
      "Load a YAML or JSON spec or suite under a name, replacing any benchmark of that name. The spec is data, and " +
      "is never run as code. An invalid one gives diagnostics with positions. Register it again after each edit.",
    input: z.strictObject({
      name: z.string().min(1).describe("The name to register it under."),
      spec_path: path("The spec or suite file"),
    }),
  },
  evaluate_benchmark: {
    description: "Run practice episodes, and report the success rate with its interval, the metrics and each episode.",
    input: z.strictObject({
      name: benchmark,
      policy_provider: z
        .enum(["zero", "random", "reference", "planner", "script", "onnx", "openpi"])
        .optional()
        .describe("By default reference, where the benchmark has one, or else random. planner reads the simulator."),
      policy_config: z
        .strictObject({
          path: path("For script, a .ts or .js file that exports act; for onnx, the model").optional(),
          url: z.string().optional().describe("For openpi, the server's ws:// address."),
          settings_path: path("For onnx or openpi, a file of settings").optional(),
        })
        .default({}),
      n_episodes: z.int().min(1).max(MOST_EPISODES).default(DEFAULT_EPISODES).describe("For each member of a suite."),
      seed: z.int().min(0).default(0).describe("Episode k uses seed + k."),
      ...choices,
    }),
  },
  lint: {
    description: "Validate a spec, suite, task, robot file or manifest. Gives every problem, with its likely fix.",
    input: z.strictObject({ path: path("The file") }),
  },
  check: {
    description:
      "Find out whether a benchmark measures anything: success at the start, by doing nothing, or out of reach.",
    input: z.strictObject({
      name: benchmark,
      quick: z.boolean().default(true).describe("Where false, a planner also tries to solve it, which takes longer."),
      ...choices,
    }),
  },
  describe_scene: {
    description:
      "List the names that a spec may use: bodies, joints with ranges, geoms, sites, actuators, sensors and " +
      "keyframes. For a benchmark they include its robot's, and come with its manifest and spaces.",
    input: z.strictObject({
      scene: z.string().min(1).describe("An MJCF or URDF file, a spec file, or a name from list_benchmarks."),
      ...choices,
    }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = z.output<(typeof TOOLS)[Name]["input"]>;

interface ToolDescription {
  name: ToolName;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** As MCP lists them. */
export function describeTools(): ToolDescription[] {
  return Object.entries(TOOLS).map(([name, { description, input }]) => ({
    name: name as ToolName,
    description,
    inputSchema: z.toJSONSchema(input, { io: "input" }),
  }));
}
