import type { DriveAxis } from "../preview/simulation.ts";

/** The key that raises, then the key that lowers, by their places on a US keyboard. */
const KEY_PAIRS = ["WS", "AD", "QE", "JL", "IK", "UO"];
const GRIPPER_KEYS = "ZV";

/** One of the action's numbers with the controls that move it. */
export interface Binding {
  axis: number;
  keys: string;
  /** Its place among a gamepad's readings. */
  stick: number;
}

/** The arm or robot that a label such as `left/x` names. */
function ownerOf({ label }: DriveAxis): string {
  return label.slice(0, label.lastIndexOf("/") + 1);
}

/** What the keys drive at one time: up to six numbers of one arm or robot, and its gripper. */
export function pagesOf(axes: readonly DriveAxis[]): Binding[][] {
  const all = [...axes.keys()];
  const grippers = all.filter((axis) => axes[axis].kind === "gripper");
  const moving = all.filter((axis) => !grippers.includes(axis));
  const isOf = (owner: string, axis: number): boolean => ownerOf(axes[axis]) === owner;
  return [...new Set(axes.map(ownerOf))].flatMap((owner) => {
    const own = moving.filter((axis) => isOf(owner, axis));
    // A lone gripper stays at hand on every page.
    const gripping = grippers.filter((axis) => grippers.length === 1 || isOf(owner, axis));
    const count = Math.ceil(own.length / KEY_PAIRS.length) || Number(grippers.length > 1 || moving.length === 0);
    return Array.from({ length: count }, (_, page) => [
      ...own
        .slice(page * KEY_PAIRS.length, (page + 1) * KEY_PAIRS.length)
        .map((axis, stick) => ({ axis, keys: KEY_PAIRS[stick], stick })),
      ...gripping.map((axis) => ({ axis, keys: GRIPPER_KEYS, stick: KEY_PAIRS.length })),
    ]);
  });
}

export function bindings(axes: readonly DriveAxis[], page: number): Binding[] {
  const pages = pagesOf(axes);
  return pages[page] ?? pages[0] ?? [];
}

export function hasMoreAxes(axes: readonly DriveAxis[]): boolean {
  return pagesOf(axes).length > 1;
}
