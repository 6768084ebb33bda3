/** Memory that is kept from frame to frame, and only grows. */
@unmanaged
export class Scratch {
  start: usize = 0;
  size: usize = 0;

  /** What it held is lost. */
  reserve(size: usize): usize {
    if (size > this.size) {
      heap.free(this.start);
      this.start = heap.alloc(size);
      this.size = size;
    }
    return this.start;
  }

  /** What it held stays, though it may move. */
  extend(size: usize): usize {
    if (size > this.size) {
      this.size = size + (size >> 1);
      this.start = this.start ? heap.realloc(this.start, this.size) : heap.alloc(this.size);
    }
    return this.start;
  }
}
