import { allocate, DTYPES, type Dtype, type FlatArray } from "../../core/array.ts";

const BLOCK_BYTES = 128 * 1024;

/** Gathers an array's rows, and hands them on a block at a time. `write` must not keep the block. */
export class RowBlocks {
  /** The rows in a full block. */
  readonly capacity: number;
  private readonly block: FlatArray;
  private count = 0;

  constructor(
    dtype: Dtype,
    private readonly width: number,
    private readonly write: (block: FlatArray, rows: number) => void,
  ) {
    this.capacity = Math.ceil(BLOCK_BYTES / DTYPES[dtype].array.BYTES_PER_ELEMENT / Math.max(width, 1));
    this.block = allocate(dtype, this.capacity * width);
  }

  add(row: ArrayLike<number>): void {
    this.block.set(row, this.count * this.width);
    if (++this.count === this.capacity) this.flush();
  }

  flush(): void {
    if (this.count > 0) this.write(this.block.subarray(0, this.count * this.width), this.count);
    this.count = 0;
  }
}
