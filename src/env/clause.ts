import type { Path } from "../core/diagnostic.ts";
import type { Quat } from "../math/quaternion.ts";
import type { Vec3 } from "../math/vector.ts";
import type { SceneIndex } from "../physics/scene-index.ts";
import type { Part } from "./scene/part.ts";

/** What to draw for a clause, in the world frame. */
export type Shape =
  | { kind: "box"; center: Vec3; halfSize: Vec3; quat?: Quat }
  | { kind: "sphere"; center: Vec3; radius: number }
  /** Upright. */
  | { kind: "cylinder"; center: Vec3; radius: number; halfHeight: number }
  /** A patch of a boundary; `normal` points to the side where the clause holds. */
  | { kind: "plane"; center: Vec3; normal: Vec3 }
  | { kind: "cone"; apex: Vec3; axis: Vec3; halfAngle: number }
  | { kind: "segment"; from: Vec3; to: Vec3 }
  /** As long as what it shows, such as the way that a command would cover in a second. */
  | { kind: "arrow"; from: Vec3; to: Vec3 }
  /** An arrow of a fixed length that points at `tip`. */
  | { kind: "pointer"; tip: Vec3; direction: Vec3 }
  | { kind: "body"; body: number };

/** A test of the current state. Reading it changes nothing. */
export interface Condition {
  holds(): boolean;
  /** How far it is from changing: at least 0 where it holds and at most 0 where it does not. May be slow. */
  margin(): number;
  shapes(): Shape[];
}

/** A number for the current step. Reading it changes nothing. */
export interface Term {
  value(): number;
  shapes(): Shape[];
}

/** Something that a start draws. */
export interface Draw {
  shapes(): Shape[];
  /** The present values of what it draws. Absent where it always draws the same. */
  drawn?(): number[];
  /** Of a draw of friction: whose it is, and the low end of what is drawn. */
  friction?: { part: Part; least: number };
}

/**
 * Of an event or a variable. The clause's value is a count: how often a variable has been drawn, or which time of an
 * event acted in the last step, with 0 for none.
 */
export interface Happening {
  /** Whether it makes episodes differ by their seeds. */
  isDrawn: boolean;
  /** The bodies that it may put elsewhere or resize. */
  changes: readonly number[];
  /** Makes the env show what it did when the clause had this value. For stored states: the episode cannot go on. */
  recall(count: number): void;
  /** Of an event that edits the model: makes the edit of that time again. For stored states, like `recall`. */
  redo?(count: number): void;
  /** A variable's present value, in words. */
  say?(): string;
}

interface ClauseBase {
  /** Where it is written in the spec; an adapter makes up a path of the same form. */
  path: Path;
  /** Such as `joint_above(drawer_slide, 0.15)`. */
  label: string;
  role: "success" | "failure" | "reward" | "metric" | "start" | "event";
  /** The declaration that it was built from, with its arguments as they are now. */
  call?: {
    name: string;
    args: Readonly<Record<string, unknown>>;
    /** Where they hold variables: the arguments at each end of what can be drawn. */
    variants?: readonly Readonly<Record<string, unknown>>[];
  };
}

/** A part of a benchmark that the studio draws and plots, and that the doctor blames. */
export type Clause =
  | (ClauseBase & Condition & { kind: "condition"; unit: string; isLeaf: boolean })
  | (ClauseBase & Term & { kind: "term"; happening?: Happening })
  | (ClauseBase & Draw & { kind: "range" });

export function shapesOf(index: SceneIndex, ...parts: Part[]): Shape[] {
  const bodies = new Set(parts.flatMap((part) => part.geoms.map((geom) => index.geoms[geom].body)));
  return [...bodies].filter((body) => body !== 0).map((body) => ({ kind: "body", body }));
}
