// The files that "New from a template" writes. JSON strings are valid YAML, so any name stays one value.
const quoted = JSON.stringify;

export function benchmarkText(name: string): string {
  return `# Edit anything: the view follows as you type. Ctrl+Space lists what fits at the cursor.
name: ${quoted(name)}
instruction: Bring the gripper to the cube.
scene: scene.xml
default_robot: arm7
reference_policy: policy.ts
max_steps: 150

success:
  all:
    - distance_less_than: [tool, cube, $reach]

failure:
  any:
    - body_below_z: [cube, -0.1]

env_config_schema:
  reach: { type: float, range: [0.02, 0.2], default: 0.05, desc: "How near counts, in metres" }

init_state:
  - randomize: { type: uniform, body: cube, low: [0.38, -0.2, 0.02], high: [0.58, 0.2, 0.02] }

# Four numbers in [-1, 1]: move in x, y and z, close the gripper.
action: { type: end_effector, rotation: fixed, max_move: 0.006 }

observation:
  - { type: position, name: tool, body: tool }
  - { type: position, name: cube, body: cube }

dense_reward:
  - term: { type: distance_neg, body_a: tool, body_b: cube, weight: 1 }
`;
}

export const BENCHMARK_POLICY = `import type { Observation } from "benchwright";

/** Action for each metre of error. The benchmark clips actions to [-1, 1]. */
const GAIN = 30;

export function act({ tool, cube }: Observation): number[] {
  const [x, y, z] = cube.map((at, axis) => GAIN * (at - tool[axis]));
  return [x, y, z, -1];
}
`;

export const POLICY = `import type { Action, Observation, PolicyContext } from "benchwright";

// Type "observation." to see this benchmark's terms, and point at Action to see what its numbers mean.
export function act(observation: Observation, context: PolicyContext): Action {
  return context.actionSpace.low.map(() => 0);
}
`;

export function manifestText(name: string): string {
  return `# The choices that an evaluator offers to tasks. The form beside this text follows as you type.
name: ${quoted(name)}

env_config_schema:
  embodiment: { values: [arm, quadruped], default: arm, desc: Class of robot }
  model:
    values: { arm: [generic, Panda, UR5], quadruped: [generic, Go1, Spot] }
    default: generic
    when: { embodiment: [arm, quadruped] }
    desc: Robot
  gait: { values: [trot, walk], default: trot, when: { embodiment: quadruped }, desc: Gait }
  sensors: { type: multi, values: [joints, force, imu], default: [joints], desc: What the policy sees }
  horizon: { type: int, range: [50, 1000], default: 400, desc: Steps in an episode }
  friction: { type: float, range: [0.2, 1.5], default: 1, desc: Friction of the ground }
  dataset: { type: str, default: demos.hdf5, desc: Demonstrations that define the scene }

metric_name: success_rate
metric_direction: higher
metric_menu:
  success_rate: { direction: higher, desc: Share of episodes solved }
  episode_length: { direction: lower, desc: Steps that an episode takes }
`;
}

export function taskText(benchmark: string): string {
  return `# How a benchmark is scored. The score is 1 once the metric reaches the target.
format: 1
benchmark: ${quoted(benchmark)}
env_config:
  metric: success_rate
n_episodes: 50
target: 0.9
`;
}

export function studyText(benchmark: string): string {
  return `# Every policy plays every benchmark, on the same seeds.
benchmarks:
  - ${quoted(benchmark)}
  # - { benchmark: reach, sweep: { tolerance: [0.02, 0.04, 0.08] } }
policies:
  idle: zero
  noise: random
  # mine: policy.ts
n_episodes: 20
`;
}

export function suiteText(name: string, members: readonly (readonly [name: string, path: string])[]): string {
  return `# A named set of benchmarks. Its result is the mean over them.
format: 1
name: ${quoted(name)}
benchmarks:
${members.map(([member, path]) => `  ${member}: ${quoted(path)}\n`).join("")}`;
}
