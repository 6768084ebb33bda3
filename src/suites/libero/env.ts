import { z } from "zod";
import type { Finding } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Condition } from "../../env/clause.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { BenchmarkProtocol, type SimEngine, type StepInfo } from "../../env/protocol.ts";
import { ProtocolEnv } from "../../env/protocol-env.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { Rng } from "../../math/rng.ts";
import { add } from "../../math/vector.ts";
import { showSite } from "../../robots/description/robosuite/compose.ts";
import { named, readAsset } from "../../robots/description/robosuite/piece.ts";
import { type ControlLoop, controlLoop, SUBSTEPS, withStartNoise } from "../robosuite/control-loop.ts";
import { stageGoal } from "../robosuite/goal.ts";
import { type Imaging, imagingOf } from "../robosuite/images.ts";
import { type Rig, type RigPlan, readOption, type SceneContents, withRig } from "../robosuite/rig.ts";
import { robotSensors, thingSensors } from "../robosuite/sensors.ts";
import { readThing } from "../robosuite/things.ts";
import { readArena } from "./arenas.ts";
import { arrange, stackUp } from "./arrange.ts";
import { ROBOT } from "./names.ts";
import { OFFICIAL_STARTS, readOfficialStarts } from "./official-starts.ts";
import { requirementOf } from "./predicates.ts";
import { regionClauses } from "./region-clauses.ts";
import { type Settler, settler } from "./settling.ts";
import { unheldFacts } from "./start-check.ts";
import type { Instance, LiberoTask } from "./task.ts";

const HOME = [0, -0.161037389, 0, -2.44459747, 0, 2.2267522, Math.PI / 4];
const CAMERAS = ["agentview", "robot0_eye_in_hand"];
const NO_ACTION = new Float64Array(7);
/** Control steps that the doctor waits, beyond the settling steps, before it judges a start. */
const PATIENCE = 10;
const INIT_INDEX = z
  .int()
  .min(0)
  .max(OFFICIAL_STARTS - 1);

export interface Setting {
  /** For messages. */
  name: string;
  instruction: string;
  maxSteps: number;
  settleSteps: number;
  /** Pixels, where the observation has images. */
  imageSize?: number;
  /** Absent for a user's own task. */
  startsFile?: string;
  /** Whether a practice seed takes an official start. */
  practisesOfficially: boolean;
}

type Starts = ReturnType<typeof readOfficialStarts>;

function stovesOf({ instances }: LiberoTask): Instance[] {
  return instances.filter(({ type }) => "turnon" in type.states);
}

/** A stove's glow is a site, which sinks into the stove while that is off. */
function glowKeeper(rig: Rig, task: LiberoTask): () => void {
  const glows = stovesOf(task).map((subject) => {
    const address = 3 * rig.id("sites", `${subject.name}_burner`) + 2;
    const isOn = requirementOf(rig, task.arena, { predicate: "turnon", subject }).holds;
    return { address, isOn, height: rig.physics.model.site_pos[address] };
  });
  return () => {
    for (const { address, isOn, height } of glows) rig.physics.model.site_pos[address] = isOn() ? height : 0;
  };
}

class LiberoProtocol extends BenchmarkProtocol {
  readonly maxSteps: number;
  readonly supportedRobots = [ROBOT];
  readonly defaultRobot = ROBOT;
  override readonly instruction: string;
  readonly loop: ControlLoop;

  readonly #rig: Rig;
  readonly #task: LiberoTask;
  readonly #setting: Setting;
  readonly #starts: Starts | undefined;
  readonly #goal: Condition;
  readonly #keepGlows: () => void;
  readonly #settler: Settler;
  /** Each body's position before the scene settled. */
  readonly #put: Float64Array;

  constructor(rig: Rig, task: LiberoTask, setting: Setting, starts: Starts | undefined, imaging: Imaging) {
    super();
    this.maxSteps = setting.maxSteps;
    this.instruction = setting.instruction;
    this.#rig = rig;
    this.#task = task;
    this.#setting = setting;
    this.#starts = starts;
    this.#keepGlows = glowKeeper(rig, task);
    this.#settler = settler(rig.physics);
    this.#put = rig.physics.allocateMemory(rig.physics.data.xpos.length);
    const movables = task.instances.filter(({ isFixture }) => !isFixture);
    const objects = Object.assign({}, ...movables.map(({ name }) => thingSensors(rig, name)));
    // Loading a state puts the original's sensor clock one physics step ahead, and its evaluation always loads one.
    const sensing = { robot: robotSensors(rig), objects, afterSubstep: SUBSTEPS - 1, ...imaging };
    const loop = controlLoop(rig, sensing, this.#settler);
    this.loop = { ...loop, hooks: [...(loop.hooks ?? []), { advance: this.#keepGlows }] };
    const goal = task.goal.map((fact) => requirementOf(rig, task.arena, fact));
    this.#goal = stageGoal(this.loop.stage, goal);
    this.loop.stage.clauses.push(...regionClauses(rig, task));
  }

  override onEpisodeStart(_sim: SimEngine, rng: Rng, options: Readonly<Record<string, unknown>> = {}): void {
    const { physics } = this.#rig;
    const settles = readOption("settle", options.settle, z.boolean(), "true or false") ?? true;
    const official = this.#officialStart(rng.seed, options.init_index);
    // An official state does not say where fixtures stand, so they are drawn for it too.
    arrange(this.#rig, this.#task, rng);
    this.#rig.putAll(options.body_poses);
    this.loop.engage(HOME);
    // The official states have robosuite's noise on the arm, so fresh ones get it too.
    physics.data.qpos.set(official?.qpos ?? withStartNoise(HOME, rng));
    physics.data.qvel.set(official?.qvel ?? []);
    physics.updatePoses();
    this.#put.set(physics.data.xpos);
    this.#keepGlows();
    if (settles) {
      this.#settler.begin(this.#setting.settleSteps);
      this.#wait(this.#setting.settleSteps);
    }
    this.#keepGlows();
  }

  onStep(): Partial<StepInfo> {
    return { reward: Number(this.isSuccess()) };
  }

  isSuccess(): boolean {
    return this.#goal.holds();
  }

  checkStart(): Finding[] {
    const { physics } = this.#rig;
    const start = physics.save();
    try {
      this.#wait(PATIENCE);
      physics.forward();
      return unheldFacts(this.#rig, this.#task, this.#put);
    } finally {
      physics.restore(start);
    }
  }

  #wait(steps: number): void {
    for (let step = 0; step < steps; step++) this.loop.step(NO_ACTION);
  }

  /**
   * Official starts are public, so a hidden seed never gets one. The seed itself tells: no practice run takes one
   * from 2^53, and a hidden one has 128 bits. So a replay, which has only the seed, starts as its episode did.
   */
  #officialStart(seed: bigint, option: unknown): Starts[number] | undefined {
    const index = readOption("init_index", option, INIT_INDEX, `a whole number from 0 to ${OFFICIAL_STARTS - 1}`);
    if (index !== undefined && !this.#starts)
      throw new BenchwrightError(
        "bad-options",
        `${this.#setting.name} has no official starts for init_index to choose from.`,
      );
    if (index !== undefined) return this.#starts?.[index];
    const isPractice = this.#setting.practisesOfficially && seed <= Number.MAX_SAFE_INTEGER;
    return isPractice ? this.#starts?.[Number(seed) % OFFICIAL_STARTS] : undefined;
  }
}

async function loadContents(files: FileSource, task: LiberoTask): Promise<SceneContents> {
  const things = await Promise.all(
    task.instances.map(({ name, type, isFixture }) =>
      readThing(files, type.file, name, { isMovable: !isFixture, needsLooks: false }),
    ),
  );
  stackUp(things);
  const stoves = new Set(stovesOf(task).map(({ name }) => name));
  for (const { name, piece } of things) if (stoves.has(name)) showSite(named(piece, "site", `${name}_burner`));
  return { arena: await readArena(files, task.arena), things };
}

export function planOf(name: string, task: LiberoTask): RigPlan {
  const { stand, origin } = task.arena;
  return {
    name,
    arm: ROBOT,
    stand,
    focus: add(origin, [-0.05, 0, 0.15]),
    loadContents: (files) => loadContents(files, task),
  };
}

export async function createLiberoEnv(
  packs: FileSource,
  task: LiberoTask,
  setting: Setting,
  visuals: boolean,
): Promise<SimulatedEnv> {
  const { name, startsFile } = setting;
  const archive = startsFile === undefined ? undefined : await readAsset(packs, startsFile);
  const imaging = await imagingOf(visuals, CAMERAS, setting.imageSize);
  return withRig(packs, planOf(name, task), !!imaging.rasteriser, (rig) => {
    const { nq, nv } = rig.physics.index;
    const starts = archive && readOfficialStarts(name, archive, nq, nv);
    const benchmark = new LiberoProtocol(rig, task, setting, starts, imaging);
    const env = new ProtocolEnv({ ...benchmark.loop, benchmark, resetOptions: ["init_index", "body_poses", "settle"] });
    return Object.assign(env, { checkStart: () => benchmark.checkStart() });
  });
}
