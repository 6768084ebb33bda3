import { z } from "zod";
import type { Condition } from "../../env/clause.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { BenchmarkProtocol, type SimEngine, type StepInfo } from "../../env/protocol.ts";
import { ProtocolEnv } from "../../env/protocol-env.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { Rng } from "../../math/rng.ts";
import type { Vec3 } from "../../math/vector.ts";
import { ARM_NAMES, ARMS, type ArmName } from "../../robots/description/robosuite/arms.ts";
import { type ControlLoop, controlLoop, SUBSTEPS, withStartNoise } from "./control-loop.ts";
import { stageGoal } from "./goal.ts";
import { type Imaging, imagingOf } from "./images.ts";
import { INSTRUCTIONS, summaryOf, type TaskName } from "./names.ts";
import { type Rig, type RigPlan, readOption, withRig } from "./rig.ts";
import { robotSensors } from "./sensors.ts";
import { withRestarts } from "./spots.ts";
import type { RobosuiteTask, Rules } from "./task.ts";
import { lift, stack } from "./tasks/cubes.ts";
import { door } from "./tasks/door.ts";
import { nutAssemblySquare } from "./tasks/nut-assembly-square.ts";
import { pickPlaceCan } from "./tasks/pick-place-can.ts";

const TASKS: Record<TaskName, RobosuiteTask> = {
  Lift: lift,
  Stack: stack,
  Door: door,
  PickPlaceCan: pickPlaceCan,
  NutAssemblySquare: nutAssemblySquare,
};

/** robosuite's default, and the wrist's, which robomimic's image datasets add. */
const CAMERAS = ["agentview", "robot0_eye_in_hand"];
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

  constructor(task: TaskName, rig: Rig, maxSteps: number, imaging: Imaging) {
    super();
    this.maxSteps = maxSteps;
    this.instruction = INSTRUCTIONS[task];
    this.#rig = rig;
    this.#rules = TASKS[task].rules(rig);
    const { robot0_joint_pos: _, ...robot } = robotSensors(rig);
    this.loop = controlLoop(rig, { robot, objects: this.#rules.sensors, afterSubstep: SUBSTEPS, ...imaging });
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
  const { base = USUAL_BASE, loadContents } = TASKS[task];
  return {
    name: summaryOf(task).name,
    arm,
    stand: { position: base, hasPedestal: true },
    focus: [-0.1, 0, 0.95],
    loadContents,
  };
}

export async function createRobosuiteEnv(
  packs: FileSource,
  task: TaskName,
  arm: ArmName,
  { maxSteps, imageSize }: { maxSteps: number; imageSize?: number },
  visuals: boolean,
): Promise<SimulatedEnv> {
  const { resetOptions = [] } = TASKS[task];
  const imaging = await imagingOf(visuals, CAMERAS, imageSize);
  return withRig(packs, planOf(task, arm), !!imaging.rasteriser, (rig) => {
    const benchmark = new RobosuiteProtocol(task, rig, maxSteps, imaging);
    return new ProtocolEnv({ ...benchmark.loop, benchmark, resetOptions: ["body_poses", "qpos", ...resetOptions] });
  });
}
