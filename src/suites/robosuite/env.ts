import { z } from "zod";
import type { Condition } from "../../benchmark/clause.ts";
import type { SimulatedEnv } from "../../benchmark/env.ts";
import { BenchmarkProtocol, type SimEngine, type StepInfo } from "../../benchmark/protocol.ts";
import { ProtocolEnv } from "../../benchmark/protocol-env.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { Rng } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import { ARM_NAMES, ARMS, type ArmName } from "../../robots/robosuite/arms.ts";
import { type ControlLoop, controlLoop, SUBSTEPS, withStartNoise } from "./control-loop.ts";
import { stageGoal } from "./goal.ts";
import { INSTRUCTIONS, summaryOf, type TaskName } from "./names.ts";
import { type Rig, type RigPlan, readOption, withRig } from "./rig.ts";
import { robotSensors } from "./sensors.ts";
import { withRestarts } from "./spots.ts";
import type { Rules, Task } from "./task.ts";
import { lift, stack } from "./tasks/cubes.ts";
import { door } from "./tasks/door.ts";
import { nutAssemblySquare } from "./tasks/nut-assembly-square.ts";
import { pickPlaceCan } from "./tasks/pick-place-can.ts";

const TASKS: Record<TaskName, Task> = {
  Lift: lift,
  Stack: stack,
  Door: door,
  PickPlaceCan: pickPlaceCan,
  NutAssemblySquare: nutAssemblySquare,
};

const USUAL_BASE: Vec3 = [-0.56, 0, 0.912];

class RobosuiteProtocol extends BenchmarkProtocol {
  readonly maxSteps: number;
  readonly supportedRobots = ARM_NAMES;
  readonly defaultRobot = ARM_NAMES[0];
  override readonly instruction: string;
  override readonly terminateOnSuccess = false;
  readonly loop: ControlLoop;

  readonly #rig: Rig;
  readonly #rules: Rules;
  readonly #goal: Condition;

  constructor(task: TaskName, rig: Rig, maxSteps: number) {
    super();
    this.maxSteps = maxSteps;
    this.instruction = INSTRUCTIONS[task];
    this.#rig = rig;
    this.#rules = TASKS[task].rules(rig);
    const { robot0_joint_pos: _, ...robot } = robotSensors(rig);
    this.loop = controlLoop(rig, { robot, objects: this.#rules.sensors, afterSubstep: SUBSTEPS });
    this.#goal = stageGoal(this.loop.stage, this.#rules.success);
    this.loop.stage.clauses.push({
      kind: "term",
      role: "reward",
      path: ["dense_reward", 0],
      label: "reward",
      value: () => this.#rules.reward(this.isSuccess()),
      shapes: () => [],
    });
  }

  override onEpisodeStart(_sim: SimEngine, rng: Rng, options: Readonly<Record<string, unknown>> = {}): void {
    const rig = this.#rig;
    const { nq } = rig.physics.index;
    const { home } = ARMS[rig.arm];
    const qpos = readOption("qpos", options.qpos, z.array(z.number()).length(nq), `a list of ${nq} numbers`);
    this.#rules.vary?.(rng, options);
    for (const { thing, position, quat } of withRestarts(() => this.#rules.arrange(rng)))
      rig.put(thing.name, position, quat);
    rig.putAll(options.body_poses);
    this.loop.engage(qpos?.slice(0, home.length) ?? withStartNoise(home, rng));
    if (qpos) rig.physics.data.qpos.set(qpos);
  }

  onStep(): Partial<StepInfo> {
    return { reward: this.#rules.reward(this.isSuccess()) };
  }

  isSuccess(): boolean {
    return this.#goal.holds();
  }
}

export function planOf(task: TaskName, arm: ArmName): RigPlan {
  const { base = USUAL_BASE, furnish } = TASKS[task];
  return {
    name: summaryOf(task).name,
    arm,
    stand: { position: base, hasPedestal: true },
    focus: [-0.1, 0, 0.95],
    furnish,
  };
}

export function createRobosuiteEnv(
  packs: FileSource,
  task: TaskName,
  arm: ArmName,
  maxSteps: number,
  visuals: boolean,
): Promise<SimulatedEnv> {
  const { resetOptions = [] } = TASKS[task];
  return withRig(packs, planOf(task, arm), visuals, (rig) => {
    const benchmark = new RobosuiteProtocol(task, rig, maxSteps);
    const { stage, controller, observation } = benchmark.loop;
    return new ProtocolEnv({
      stage,
      controller,
      observation,
      benchmark,
      resetOptions: ["body_poses", "qpos", ...resetOptions],
    });
  });
}
