import type { DoubleBuffer, MjModel } from "@mujoco/mujoco";
import { BenchwrightError } from "../../core/error.ts";
import type { ErrorCode } from "../../core/error-codes.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { SceneNotes } from "../model/notes.ts";
import {
  type ContactRule,
  type DataViews,
  MODEL_FLOATS,
  MODEL_INTEGERS,
  MODEL_REALS,
  type ModelViews,
  type Physics,
  type Snapshot,
} from "../physics.ts";
import type { SceneIndex } from "../scene-index.ts";
import type { Compiled } from "./compile.ts";
import { ArenaContacts } from "./contacts.ts";
import { Counters } from "./counters.ts";
import { DeferredForward, FORCES, MOTION } from "./deferred-forward.ts";
import { viewData } from "./deferred-views.ts";
import { describeDivergence, type Quantity } from "./divergence.ts";
import type { Engine } from "./engine.ts";
import { groundBelow } from "./ground.ts";
import type { EngineHandles } from "./handles.ts";
import { type Renew, viewArrays } from "./heap-views.ts";
import { writeJacobian } from "./jacobian.ts";
import { keyframeKeeper, keyframePose } from "./keyframes.ts";
import { letRobotsCollide } from "./robot-masks.ts";

/** The engine's own bound on a position, velocity or acceleration. */
const LARGEST_VALUE = 1e10;
/** Every snapshot copies it. */
const MOST_MEMORY = 4_000_000;
const MODEL_ARRAYS = [...MODEL_REALS, ...MODEL_INTEGERS, ...MODEL_FLOATS];

export function engineHandles(physics: Physics): EngineHandles {
  if (physics instanceof EnginePhysics) return physics.currentHandles();
  throw new TypeError("This Physics did not come from the engine.");
}

export class EnginePhysics implements Physics {
  readonly file: string;
  readonly index: SceneIndex;
  readonly notes: SceneNotes;
  readonly contacts: ArenaContacts;
  readonly compiled: ModelViews;
  readonly #handles: EngineHandles;
  #data: DataViews | undefined;
  #model: ModelViews | undefined;
  readonly #engine: Engine;
  /** Undoes `updateConstants`, which writes all over the model. */
  #restoreConstants: (() => void) | undefined;
  #constantsChanged = false;
  readonly #renewals: Renew[];
  readonly #counters: Counters;
  readonly #memory: Float64Array[] = [];
  #memoryLength = 0;
  #lent: { blocks: Float64Array[]; next: number } | undefined;
  readonly #state: DoubleBuffer;
  readonly #jacobian: Float64Array;
  /** Six numbers. */
  readonly #scratch: DoubleBuffer;
  readonly #normal: DoubleBuffer;
  readonly #integrationState: number;
  /** Whether `mj_step1` and `mj_step2` make an `mj_step`. Under RK4 they do not. */
  readonly #splitsSteps: boolean;
  readonly #deferred: DeferredForward;

  constructor(engine: Engine, compiled: Compiled, file: string, notes: SceneNotes) {
    const { mujoco } = engine;
    const model = new mujoco.MjModel(compiled.model);
    // By default the engine answers divergence with a silent reset.
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_AUTORESET.value;
    letRobotsCollide(model, compiled.index);
    const data = new mujoco.MjData(model);

    this.file = file;
    this.notes = notes;
    this.index = compiled.index;
    this.#handles = { engine, mujoco, model, data, key: compiled.key };
    const countContacts = (): number => {
      this.#deferred.reach(MOTION);
      return this.#counters.contacts;
    };
    this.contacts = new ArenaContacts(data, countContacts, (contact) => {
      this.#deferred.reach(FORCES);
      this.#call(() => mujoco.mj_contactForce(model, data, contact, this.#scratch));
      return this.#scratch.GetView();
    });
    this.#engine = engine;
    const { views, renewals } = viewData(data, (stage) => this.#deferred.reach(stage));
    this.#data = views;
    this.#model = {} as ModelViews;
    this.#renewals = [...renewals, viewArrays(model, MODEL_ARRAYS, this.#model)];
    for (const renew of this.#renewals) engine.renewals.add(renew);
    this.#splitsSteps = model.opt.integrator !== mujoco.mjtIntegrator.mjINT_RK4.value;
    this.#deferred = new DeferredForward(this.#handles, this.#data, this.#splitsSteps, (action) => {
      this.#call(action);
      this.#checkArena();
    });
    this.compiled = copyOf(this.model);
    this.#counters = new Counters(data);
    this.#integrationState = mujoco.mjtState.mjSTATE_INTEGRATION.value;
    this.#state = new mujoco.DoubleBuffer(mujoco.mj_stateSize(model, this.#integrationState));
    this.#jacobian = new Float64Array(6 * model.nv);
    this.#scratch = new mujoco.DoubleBuffer(6);
    this.#normal = new mujoco.DoubleBuffer(3);
  }

  get data(): DataViews {
    return this.#data ?? this.#fail("engine", "The scene is closed.");
  }

  get model(): ModelViews {
    return this.#model ?? this.#fail("engine", "The scene is closed.");
  }

  /** With all current that a viewer reads past `data`: cameras, lights, tendons and flexes. */
  currentHandles(): EngineHandles {
    this.#requireEngine();
    this.#deferred.reach(MOTION);
    return this.#handles;
  }

  reset(): void {
    this.#requireEngine();
    if (this.#constantsChanged) this.#restoreConstants?.();
    this.#constantsChanged = false;
    this.#setModel(this.compiled);
    for (const block of this.#memory) block.fill(0);
    this.resetData();
  }

  resetData(): void {
    this.#deferred.cancel();
    this.#call(({ mujoco, model, data }) => mujoco.mj_resetData(model, data));
  }

  applyKeyframe(keyframe: number): void {
    this.#requireId("keyframes", keyframe);
    this.#deferred.cancel();
    const restoreOthers = keyframeKeeper(this, keyframe);
    this.#call(({ mujoco, model, data }) => mujoco.mj_resetDataKeyframe(model, data, keyframe));
    this.data.qpos.set(keyframePose(this, keyframe));
    restoreOthers();
  }

  updateConstants(): void {
    const snapshot = this.save();
    this.#restoreConstants ??= saveConstants(this.#handles.model);
    this.#constantsChanged = true;
    const { stat } = this.#handles.model;
    // They set only how the scene is drawn, and the engine would overwrite even those that its file gives.
    const { extent, meansize } = stat;
    this.#call(({ mujoco, model, data }) => mujoco.mj_setConst(model, data));
    Object.assign(stat, { extent, meansize });
    this.restore(snapshot);
  }

  forward(): void {
    this.#requireEngine();
    this.#deferred.cancel();
    this.#checkState();
    this.#call(wholeForward);
    this.#checkArena();
  }

  forwardOnDemand(): void {
    this.#requireEngine();
    this.#checkState();
    this.#deferred.begin();
  }

  updatePoses(): void {
    this.#deferred.cancel();
    this.#call(({ mujoco, model, data }) => mujoco.mj_kinematics(model, data));
  }

  step(count: number, afterEach?: (taken: number) => void): void {
    this.#requireEngine();
    const isBegun = this.#deferred.handOver() && this.#splitsSteps;
    this.#checkState();
    for (let taken = 0; taken < count; taken++) {
      this.#call(taken === 0 && isBegun ? finishStep : wholeStep);
      this.#checkBounded(this.data.qacc, "acceleration");
      afterEach?.(taken + 1);
    }
    this.#checkState();
    this.#checkArena();
  }

  stepWithControl(count: number, control: () => void, afterEach?: (taken: number) => void): void {
    this.#requireEngine();
    const isBegun = this.#deferred.handOver();
    this.#checkState();
    for (let taken = 0; taken < count; taken++) {
      if (taken > 0 || !isBegun) this.#call(beginStep);
      control();
      this.#checkBounded(this.data.ctrl, "control");
      this.#call(finishStep);
      this.#checkBounded(this.data.qacc, "acceleration");
      afterEach?.(taken + 1);
    }
    this.#checkState();
    this.#checkArena();
  }

  reviseContacts(rule: ContactRule): void {
    this.contacts.revise(rule);
    this.#call(remakeConstraints);
  }

  jacobian(body: number, point: Vec3): Float64Array {
    this.#requireId("bodies", body);
    writeJacobian(this, body, point, this.#jacobian);
    return this.#jacobian;
  }

  geomDistance(a: number, b: number, limit: number): number {
    this.#requireId("geoms", a);
    this.#requireId("geoms", b);
    return this.#call(({ mujoco, model, data }) => mujoco.mj_geomDistance(model, data, a, b, limit, this.#scratch));
  }

  groundHeight(point: Vec3): number {
    return this.#call((handles) => groundBelow(this, handles, point, this.#normal));
  }

  allocateMemory(length: number): Float64Array {
    const { blocks, next } = this.#lent ?? { blocks: [], next: 0 };
    if (this.#lent) this.#lent.next++;
    if (blocks[next]?.length !== length) {
      this.#memoryLength += length;
      if (this.#memoryLength > MOST_MEMORY)
        this.#fail("too-large", `An episode remembers at most ${MOST_MEMORY} numbers. Shorten a history or a delay.`);
      blocks[next] = new Float64Array(length);
      this.#memory.push(blocks[next]);
    }
    return blocks[next];
  }

  withMemory<Built>(blocks: Float64Array[], build: () => Built): Built {
    const outer = this.#lent;
    this.#lent = { blocks, next: 0 };
    try {
      return build();
    } finally {
      this.#lent = outer;
    }
  }

  save(): Snapshot {
    this.#call(({ mujoco, model, data }) => mujoco.mj_getState(model, data, this.#state, this.#integrationState));
    const blocks: Float64Array[] = [this.#state.GetView(), ...this.#memory];
    const snapshot = new Float64Array(blocks.reduce((length, block) => length + block.length, 0));
    let offset = 0;
    for (const block of blocks) {
      snapshot.set(block, offset);
      offset += block.length;
    }
    return snapshot;
  }

  saveModel(): () => void {
    this.updateConstants();
    const saved = copyOf(this.model);
    return () => {
      this.#setModel(saved);
      this.updateConstants();
      this.#setModel(saved);
    };
  }

  restore(snapshot: Snapshot): void {
    let offset = this.#state.GetElementCount();
    if (snapshot.length < offset) throw new RangeError("The snapshot is of another scene.");
    const state = Array.from(snapshot.subarray(0, offset));
    this.#call(({ mujoco, model, data }) => mujoco.mj_setState(model, data, state, this.#integrationState));
    for (const block of this.#memory) {
      block.fill(0).set(snapshot.subarray(offset, offset + block.length));
      offset += block.length;
    }
    this.#counters.clearWarnings();
    this.forward();
  }

  close(): void {
    if (!this.#data) return;
    this.#data = this.#model = undefined;
    for (const renew of this.#renewals) this.#engine.renewals.delete(renew);
    if (this.#engine.trapped) return;
    const buffers = [this.#state, this.#scratch, this.#normal];
    const { data, model } = this.#handles;
    for (const handle of [...buffers, data, model]) handle.delete();
  }

  #call<Result>(action: (handles: EngineHandles) => Result): Result {
    this.#requireEngine();
    try {
      return action(this.#handles);
    } catch (error) {
      this.#failInEngine(error);
    }
  }

  #setModel(arrays: ModelViews): void {
    for (const name of MODEL_ARRAYS) this.model[name].set(arrays[name]);
  }

  #requireEngine(): void {
    if (!this.#data) this.#fail("engine", "The scene is closed.");
    if (this.#engine.trapped) this.#fail("engine", "The engine crashed. Load the scene again.");
  }

  /** The engine checks no id, and reads whatever lies past an array. */
  #requireId(kind: "bodies" | "geoms" | "keyframes", id: number): void {
    if (!this.index[kind][id]) throw new RangeError(`${id} is not an id among the ${kind} of ${this.file}.`);
  }

  #checkState(): void {
    this.#checkBounded(this.data.qpos, "position");
    this.#checkBounded(this.data.qvel, "velocity");
    // The engine would take such a control for 0.
    this.#checkBounded(this.data.ctrl, "control");
  }

  #checkBounded(values: Float64Array, quantity: Quantity): void {
    for (let address = 0; address < values.length; address++)
      if (!(Math.abs(values[address]) < LARGEST_VALUE))
        this.#fail("diverged", describeDivergence(this.index, quantity, address, this.#handles.data.time));
  }

  #checkArena(): void {
    if (this.#counters.arenaWasFull) this.#arenaOverflow();
  }

  #arenaOverflow(): never {
    const kibibytes = Math.round(this.#handles.model.narena / 1024);
    this.#fail(
      "arena-overflow",
      `The contacts and constraints do not fit in the engine's ${kibibytes} KiB. Raise <size memory="…"/>.`,
    );
  }

  #failInEngine(error: unknown): never {
    const cause = this.#engine.recover(error);
    if (this.#engine.trapped) this.#fail("engine", `The engine crashed: ${cause}.`);
    // The error skipped the engine's release of its scratch stack.
    this.#handles.data.pstack = this.#handles.data.pbase = 0;
    if (/stack overflow|arena/i.test(cause)) this.#arenaOverflow();
    this.#fail("engine", `The engine stopped: ${cause.replace("MuJoCo Error: ", "").trim()}.`);
  }

  #fail(code: ErrorCode, cause: string): never {
    throw new BenchwrightError(code, `${this.file}: ${cause}`, { file: this.file });
  }
}

function copyOf(model: ModelViews): ModelViews {
  return Object.fromEntries(MODEL_ARRAYS.map((name) => [name, model[name].slice()])) as ModelViews;
}

function wholeForward({ mujoco, model, data }: EngineHandles): void {
  mujoco.mj_forward(model, data);
}

function wholeStep({ mujoco, model, data }: EngineHandles): void {
  mujoco.mj_step(model, data);
}

function beginStep({ mujoco, model, data }: EngineHandles): void {
  mujoco.mj_step1(model, data);
}

function finishStep({ mujoco, model, data }: EngineHandles): void {
  mujoco.mj_step2(model, data);
}

/** All of the first half of a step that follows from the contacts. */
function remakeConstraints({ mujoco, model, data }: EngineHandles): void {
  mujoco.mj_makeConstraint(model, data);
  mujoco.mj_island(model, data);
  mujoco.mj_projectConstraint(model, data);
  mujoco.mj_referenceConstraint(model, data);
}

function saveConstants(model: MjModel): () => void {
  const arrays = (model.buffer as Uint8Array).slice();
  const { meaninertia, meanmass } = model.stat;
  const center = (model.stat.center as Float64Array).slice();
  return () => {
    model.buffer.set(arrays);
    Object.assign(model.stat, { meaninertia, meanmass }).center.set(center);
  };
}
