import type { Condition } from "../../env/clause.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { BenchmarkProtocol, type SimEngine, type StepInfo } from "../../env/protocol.ts";
import { ProtocolEnv } from "../../env/protocol-env.ts";
import type { Stage } from "../../env/stage.ts";
import { createStage } from "../../env/stage.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { Rng } from "../../math/rng.ts";
import { vec3At } from "../../math/vector.ts";
import { buildWorld } from "../../robots/world.ts";
import { allOf } from "../../spec/vocabulary/conditions/logic.ts";
import { handController, handSettler, SUBSTEPS } from "./hand.ts";
import { type ImageSetting, imageObservation, withoutMarkers } from "./images.ts";
import { chooseLayout } from "./layout.ts";
import { INSTRUCTIONS, MAX_STEPS, ROBOT, type TaskName } from "./names.ts";
import { type RewardUntilSuccess, rewardUntilSuccess } from "./reward-until-success.ts";
import { Scene } from "./scene.ts";
import { observedHand, type StateTerm, stateTerm } from "./state.ts";
import type { Sight } from "./success.ts";
import { type MetaworldTask, scenePath } from "./task.ts";
import { TASKS } from "./tasks/index.ts";
import { withView } from "./view.ts";

/** The rows of the points that an episode remembers. */
const GOAL = 0;
const ORIGIN = 1;
const LANDMARK = 2;
const START_TIPS = 3;
const FIRST_OBJECT = 4;

class MetaWorldProtocol extends BenchmarkProtocol {
  readonly maxSteps = MAX_STEPS;
  readonly supportedRobots = [ROBOT];
  readonly defaultRobot = ROBOT;
  override readonly instruction: string;
  override readonly terminateOnSuccess = false;
  readonly state: StateTerm;
  readonly untilSuccess: RewardUntilSuccess;

  readonly #task: MetaworldTask;
  readonly #stage: Stage;
  readonly #scene: Scene;
  readonly #showsGoal: boolean;
  readonly #points: Float64Array;
  readonly #hasStepped: Float64Array;
  readonly #settle: (fixtures: string) => void;
  readonly #success: Condition;

  constructor(name: TaskName, stage: Stage, { showsGoal, taskId }: MetaWorldSetting) {
    super();
    const { physics } = stage;
    this.instruction = INSTRUCTIONS[name];
    this.#task = TASKS[name];
    this.#stage = stage;
    this.#scene = new Scene(physics);
    this.#showsGoal = showsGoal;
    this.#points = physics.allocateMemory(3 * (FIRST_OBJECT + 1));
    this.#hasStepped = physics.allocateMemory(1);
    this.#settle = handSettler(physics, this.#task);
    this.state = stateTerm(this.#scene, this.#task, taskId);
    this.untilSuccess = rewardUntilSuccess(physics);
    this.#success = this.#buildSuccess();
    stage.clauses.push({
      kind: "term",
      role: "reward",
      path: ["dense_reward", 0],
      label: "reward",
      value: () => this.#reward(),
      shapes: () => [],
    });
  }

  override onEpisodeStart(_sim: SimEngine, rng: Rng, options: Readonly<Record<string, unknown>> = {}): void {
    const [task, scene] = [this.#task, this.#scene];
    const { model } = scene.physics;
    const layout = chooseLayout(task.layout, rng, options.rand_vec);
    // The original runs its whole reset twice. All that outlasts the first run is where it puts the fixtures.
    const fixtures = Object.entries(task.fixtures?.(layout) ?? {});
    for (const [body, position] of fixtures) model.body_pos.set(position, 3 * scene.id("bodies", body));
    this.#settle(fixtures.join());
    const startTips = scene.tips();
    const start = task.arrange(layout, scene);
    const { goal, origin, landmark = origin } = start;
    this.#points.set([goal, origin, landmark, startTips, task.objects[0].position(scene)].flat());
    this.state.begin(this.#showsGoal ? goal : undefined);
    for (const [site, position] of Object.entries(task.markers?.(start) ?? {}))
      model.site_pos.set(position, 3 * scene.id("sites", site));
  }

  onStep(): Partial<StepInfo> {
    if (!this.#hasStepped[0]) this.#points.set(this.#task.objects[0].position(this.#scene), 3 * FIRST_OBJECT);
    this.#hasStepped[0] = 1;
    const reward = this.#reward();
    this.untilSuccess.add(reward, this.#success);
    return { reward };
  }

  isSuccess(): boolean {
    return this.#success.holds();
  }

  #reward(): number {
    const scene = this.#scene;
    const points = this.#points;
    const [observed] = this.#task.objects;
    return this.#task.reward({
      scene,
      hand: observedHand(scene),
      tips: scene.tips(),
      opening: scene.opening(),
      grip: this.#stage.action.clipped[3],
      object: observed.position(scene),
      turn: observed.turn(scene),
      succeeded: this.#success.holds(),
      goal: vec3At(points, GOAL),
      origin: vec3At(points, ORIGIN),
      landmark: vec3At(points, LANDMARK),
      startTips: vec3At(points, START_TIPS),
      firstObject: vec3At(points, FIRST_OBJECT),
    });
  }

  #buildSuccess(): Condition {
    const { success, objects } = this.#task;
    const sight: Sight = {
      scene: this.#scene,
      object: (which) => (objects[which] ?? objects[0]).position(this.#scene),
      goal: () => vec3At(this.#points, GOAL),
      origin: () => vec3At(this.#points, ORIGIN),
    };
    const common = { kind: "condition", role: "success" } as const;
    const members = success.map(({ label, unit, build }, place) => {
      const path = success.length > 1 ? ["success", "all", place] : ["success"];
      return { ...common, ...build(sight, this.#stage), path, label, unit, isLeaf: true };
    });
    if (members.length === 1) {
      this.#stage.clauses.push(members[0]);
      return members[0];
    }
    const group = { ...common, ...allOf(members), path: ["success"], label: "all", unit: "", isLeaf: false };
    this.#stage.clauses.push(group, ...members);
    return group;
  }
}

export interface MetaWorldSetting {
  files: FileSource;
  showsGoal: boolean;
  /** Ends the observation. Empty for none. */
  taskId: readonly number[];
  /** Where the observation is a picture. */
  image?: ImageSetting;
  visuals?: boolean;
}

export async function createMetaWorldEnv(name: TaskName, setting: MetaWorldSetting): Promise<SimulatedEnv> {
  const { files, showsGoal, taskId, image } = setting;
  const visuals = setting.visuals || !!image;
  const scene = scenePath(TASKS[name]);
  const world = await buildWorld({ files: withView(files, scene), scene, robot: { name: ROBOT }, visuals });
  try {
    const controller = handController(world.physics, TASKS[name]);
    const drawing = showsGoal ? {} : withoutMarkers(world.physics.index);
    const stage = createStage(world, controller.channels.length, SUBSTEPS, drawing);
    const benchmark = new MetaWorldProtocol(name, stage, setting);
    return new ProtocolEnv({
      stage,
      controller,
      benchmark,
      observation: image ? imageObservation(stage, image, benchmark.state, taskId.length) : [benchmark.state],
      metrics: [benchmark.untilSuccess],
      resetOptions: ["rand_vec"],
    });
  } catch (error) {
    world.physics.close();
    throw error;
  }
}
