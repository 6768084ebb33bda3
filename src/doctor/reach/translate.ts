import type { SimulatedEnv } from "../../env/env.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { Vec3 } from "../../math/vector.ts";
import { type ClauseNode, needsEvery } from "../../policy/planner/clause-tree.ts";
import { allOf, type Formula, HAIR, type Interval } from "./formula.ts";
import { frameKey, isFrame, isPart, type SceneLimits } from "./scene-limits.ts";

/** A quantity and the values at which a condition holds. */
type Bound = readonly [quantity: string, interval: Interval];

/** The arguments of the conditions that are understood here. Each has only some. */
type Args = Record<"body" | "body_a" | "body_b" | "robot", Frame> &
  Record<"joint" | "value" | "x" | "y" | "z" | "threshold" | "tol" | "xy_tol" | "z_offset", number> &
  Record<"min" | "max", Vec3>;

/** A condition holds exactly where all of `bounds` do. Where it holds, so do `consequences`. */
interface Meaning {
  bounds?: Bound[];
  consequences?: Bound[];
}

const TRUE: Interval = [1, 1];
const AXES = [0, 1, 2];
const above = (limit: number): Interval => [limit + HAIR, Infinity];
const below = (limit: number): Interval => [-Infinity, limit - HAIR];

/** The fewest control steps after which a condition can hold. */
export function leastSteps({ clause, connective, members }: ClauseNode): number {
  const steps = members.map(leastSteps);
  if (connective === "hold") return steps[0] + Number(clause.call?.args.steps ?? 1) - 1;
  if (connective === "sequence") return steps.reduce((total, each) => total + each, 0);
  if (connective === "all") return Math.max(1, ...steps);
  return connective === "any" && steps.length > 0 ? Math.min(...steps) : 1;
}

/** Turns clauses into formulas that are true wherever they are, so that one that cannot hold proves that they cannot. */
export class Translator {
  constructor(
    private readonly env: SimulatedEnv,
    private readonly limits: SceneLimits,
  ) {}

  /** For `node` to come out as `wanted`. `throughout` is true at each earlier instant that this needs. */
  formulaOf(node: ClauseNode, wanted: boolean, throughout: Formula): Formula {
    const { connective, members } = node;
    const formulas = (): Formula[] => members.map((member) => this.formulaOf(member, wanted, throughout));
    if (connective === "not") return this.formulaOf(members[0], !wanted, throughout);
    if (connective === "all" || connective === "any")
      return { kind: needsEvery(node, wanted) ? "all" : "any", members: formulas() };

    const { bounds = [[this.#identityOf(node), TRUE] as const], consequences = [] } = this.#meaningOf(node);
    const demand = ([quantity, interval]: Bound): Formula => ({ kind: "within", quantity, interval, source: node });
    const limits = this.#limitsOn(node, wanted).map(demand);
    if (!wanted) {
      // Half a hair outside, so that a threshold itself stays open to "not above" and "not below" alike.
      const escapes = bounds.flatMap(([quantity, [low, high]]): Bound[] =>
        [below(low + HAIR / 2), above(high - HAIR / 2)]
          .filter((side) => side.some(Number.isFinite))
          .map((side) => [quantity, side]),
      );
      return allOf(...limits, { kind: "any", members: escapes.map(demand) });
    }
    const own = allOf(...limits, ...[...bounds, ...consequences].map(demand));
    if (connective === "hold") return allOf(own, ...formulas());
    if (connective !== "sequence") return own;
    return allOf(own, { kind: "apart", members: formulas().map((stage) => allOf(stage, throughout)) });
  }

  #limitsOn(node: ClauseNode, wanted: boolean): Bound[] {
    const { clause } = node;
    if (this.limits.constantVerdict(clause) === !wanted) return [["", [1, 0]]];
    if (wanted && leastSteps(node) > this.env.maxSteps) return [["", [1, 0]]];
    const joint = !clause.call?.variants && clause.call?.args.joint;
    const range = typeof joint === "number" && this.limits.rangeOf(joint);
    // Limits are soft, so a joint can be pressed a little past them.
    return range ? [[`joint ${joint}`, [range[0] - 2 * HAIR, range[1] + 2 * HAIR]]] : [];
  }

  /** Equal for conditions that are written alike. */
  #identityOf({ clause: { call, path }, members }: ClauseNode): string {
    if (!call || call.variants) return JSON.stringify(path);
    const args = members.length > 0 ? [call.args.steps, members.map((member) => this.#identityOf(member))] : call.args;
    const text = JSON.stringify(args, (_, value) =>
      isFrame(value) ? frameKey(this.env.physics, value) : isPart(value) ? value.geoms : value,
    );
    // Without its quotes, which each level of nesting would otherwise escape again.
    return `${call.name} ${text.replaceAll('"', "'")}`;
  }

  #meaningOf({ clause: { call } }: ClauseNode): Meaning {
    // What a variable is now says nothing of other episodes.
    if (!call || call.variants) return {};
    const args = call.args as Args;
    const key = (frame: Frame): string => frameKey(this.env.physics, frame);
    const coordinate = (frame: Frame, axis: number): string => `coordinate ${axis} ${key(frame)}`;
    const between = (measure: string): string => `${measure} ${[args.body_a, args.body_b].map(key).sort()}`;
    /** To be near a landmark is to be in a box around it. */
    const near = (radius: number, axes: number[]): Bound[] => [
      [between("planar"), [0, radius]],
      ...[args.body_a, args.body_b].flatMap((frame, side, both) => {
        const place = this.limits.placeOf(both[1 - side]);
        return place ? axes.map((at): Bound => [coordinate(frame, at), [place[at] - radius, place[at] + radius]]) : [];
      }),
    ];

    switch (call.name) {
      case "joint_above":
        return { bounds: [[`joint ${args.joint}`, above(args.value)]] };
      case "joint_below":
        return { bounds: [[`joint ${args.joint}`, below(args.value)]] };
      case "body_above_z":
        return { bounds: [[coordinate(args.body, 2), above(args.z)]] };
      case "body_below_z":
        return { bounds: [[coordinate(args.body, 2), below(args.z)]] };
      case "base_beyond_x":
        return { bounds: [[coordinate(args.robot, 0), above(args.x)]] };
      case "base_beyond_y":
        return { bounds: [[coordinate(args.robot, 1), above(args.y)]] };
      case "inside_region":
        return { bounds: AXES.map((axis) => [coordinate(args.body, axis), [args.min[axis], args.max[axis]]]) };
      case "body_upright":
        return { bounds: [[`tilt ${key(args.body)}`, below(args.tol)]] };
      case "base_tipped":
        return { bounds: [[`tilt ${key(args.robot)}`, above(args.tol)]] };
      case "distance_less_than":
        return {
          bounds: [[between("distance"), below(args.threshold)]],
          consequences: near(args.threshold - HAIR, AXES),
        };
      case "planar_distance_less_than":
        return {
          bounds: [[between("planar"), below(args.threshold)]],
          consequences: near(args.threshold - HAIR, [0, 1]),
        };
      case "body_on": {
        const rise = key(args.body_a) < key(args.body_b) ? above(args.z_offset) : below(-args.z_offset);
        return { consequences: [[between("rise"), rise], ...near(args.xy_tol, [0, 1])] };
      }
      default:
        return {};
    }
  }
}
