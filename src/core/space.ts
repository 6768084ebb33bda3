import { type Dtype, sizeOf } from "./array.ts";

/** A box of numbers. */
export interface Space {
  name: string;
  dtype: Dtype;
  shape: number[];
  /**
   * One entry for each element, infinite where it is unbounded. An observation's space, such as an image's, may have
   * a single entry that holds for every element.
   */
  low: number[];
  high: number[];
  /** A choice among the whole numbers from `low` to `high`. */
  discrete?: boolean;
  /** What each element means, where they differ. Of a segmentation, what each value means: its body's name. */
  labels?: string[];
  /** An observation computes this term when it is first read, which must be before the next step. */
  costly?: boolean;
}

/** The same space with an entry of `low` and of `high` for each element, as an action's must have. */
export function withEveryBound(space: Space): Space {
  const spread = (bounds: number[]): number[] =>
    bounds.length === 1 ? new Array<number>(sizeOf(space.shape)).fill(bounds[0]) : bounds;
  return { ...space, low: spread(space.low), high: spread(space.high) };
}
