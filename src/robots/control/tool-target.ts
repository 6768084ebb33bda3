import { Turn } from "../../math/turn.ts";
import { blankVec3, norm, numbersOf, type Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Tool } from "../robot.ts";

/** How far the target may lead the tool, in metres and radians, so that a blocked arm does not wind up. */
const LEAD = { move: 0.02, turn: 0.2 };
/** Below this tangent of half its angle, a turn is surely within the lead. */
const SURELY_WITHIN = 0.49 * LEAD.turn;

/** A displacement of the tool in the world's axes: metres, and a rotation vector. */
export interface Motion {
  move: Vec3;
  turn: Vec3;
}

/** The pose that an arm's tool should reach, which is kept in the episode's memory. It allocates nothing once it is made. */
export class ToolTarget {
  readonly position: Float64Array;
  readonly quat: Float64Array;
  /** Where the tool was at the last `advance`, and the way from there to the target. */
  readonly toolPosition = blankVec3();
  readonly error: Motion = { move: blankVec3(), turn: blankVec3() };

  readonly #physics: Physics;
  readonly #body: number;
  readonly #offset: Vec3;
  readonly #mounting: Turn;
  readonly #firstFreeAxis: number;
  readonly #tool = new Turn();
  readonly #target = new Turn();
  readonly #scratch = new Turn();

  /** Actions can turn it about the last `freeAxes` of x, y and z. */
  constructor(physics: Physics, tool: Tool, freeAxes: number) {
    this.position = physics.allocateMemory(3);
    this.quat = physics.allocateMemory(4);
    this.#physics = physics;
    this.#body = tool.body;
    this.#offset = numbersOf(tool.position) as Vec3;
    this.#mounting = new Turn().set(...tool.quat);
    this.#firstFreeAxis = 3 - freeAxes;
  }

  putOnTool(): void {
    this.#readTool();
    this.position.set(this.toolPosition);
    this.quat.set(this.#tool.toQuat());
  }

  /** Draws it back where it leads too far, then moves it. */
  advance({ move, turn }: Motion): void {
    this.#readTool();
    this.#advancePosition(move);
    this.#advanceTurn(turn);
  }

  #readTool(): void {
    const { xpos, xquat } = this.#physics.data;
    const { toolPosition } = this;
    const bodyTurn = this.#scratch.setRow(xquat, this.#body);
    bodyTurn.writeRotated(this.#offset, toolPosition);
    for (let axis = 0; axis < 3; axis++) toolPosition[axis] += xpos[3 * this.#body + axis];
    this.#tool.setProduct(bodyTurn, this.#mounting);
  }

  #advancePosition(move: Vec3): void {
    const { position, toolPosition } = this;
    const lead = this.error.move;
    for (let axis = 0; axis < 3; axis++) lead[axis] = position[axis] - toolPosition[axis];
    const kept = Math.min(LEAD.move / norm(lead), 1);
    for (let axis = 0; axis < 3; axis++) {
      lead[axis] = lead[axis] * kept + move[axis];
      position[axis] = toolPosition[axis] + lead[axis];
    }
  }

  #advanceTurn(turn: Vec3): void {
    const { quat } = this;
    const tool = this.#tool;
    const scratch = this.#scratch;
    const inverse = tool.set(tool.w, -tool.x, -tool.y, -tool.z);
    const target = this.#target.setRow(quat, 0);
    if (this.#firstFreeAxis < 3) target.setProduct(this.#pullBack(scratch.setProduct(target, inverse)), target);
    target.setProduct(scratch.setRotationVector(turn), target);
    quat[0] = target.w;
    quat[1] = target.x;
    quat[2] = target.y;
    quat[3] = target.z;
    scratch.setProduct(target, inverse).writeRotationVector(this.error.turn);
  }

  /** Changes `lead` into the turn that takes its excess away, but only about the free axes. */
  #pullBack(lead: Turn): Turn {
    if (lead.sine < SURELY_WITHIN * Math.abs(lead.w)) return lead.set(1, 0, 0, 0);
    const free = this.error.turn;
    lead.writeRotationVector(free);
    for (let axis = 0; axis < this.#firstFreeAxis; axis++) free[axis] = 0;
    const kept = Math.min(LEAD.turn / norm(free), 1);
    for (let axis = 0; axis < 3; axis++) free[axis] = free[axis] * kept - free[axis];
    return lead.setRotationVector(free);
  }
}
