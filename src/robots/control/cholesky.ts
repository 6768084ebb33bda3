/** A pivot below this share of its diagonal entry is rounding noise: the matrix has no rank in that direction. */
const SMALLEST_PIVOT = 1e-13;

/** Solves with a symmetric, positive semi-definite matrix of a fixed size. It allocates nothing once it is made. */
export class Cholesky {
  readonly #size: number;
  readonly #lower: Float64Array;
  /** Of the factor's diagonal; 0 for a direction without rank, which solutions then leave out. */
  readonly #reciprocals: Float64Array;

  constructor(size: number) {
    this.#size = size;
    this.#lower = new Float64Array(size * size);
    this.#reciprocals = new Float64Array(size);
  }

  /** Reads the lower triangle of the block that starts at `matrix[start]`, in rows `width` long. */
  factor(matrix: Float64Array, start: number, width: number): void {
    const size = this.#size;
    const lower = this.#lower;
    const reciprocals = this.#reciprocals;
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) {
        const entry = matrix[start + row * width + column];
        let rest = entry;
        for (let at = 0; at < column; at++) rest -= lower[row * size + at] * lower[column * size + at];
        if (column < row) lower[row * size + column] = rest * reciprocals[column];
        else reciprocals[row] = rest > SMALLEST_PIVOT * entry ? 1 / Math.sqrt(rest) : 0;
      }
    }
  }

  /** Multiplies the vector at `values[start]` by the inverse of the lower factor, in place. */
  halfSolve(values: Float64Array, start: number): void {
    const size = this.#size;
    const lower = this.#lower;
    for (let row = 0; row < size; row++) {
      let rest = values[start + row];
      for (let at = 0; at < row; at++) rest -= lower[row * size + at] * values[start + at];
      values[start + row] = rest * this.#reciprocals[row];
    }
  }

  /** Multiplies the vector at `values[start]` by the inverse of the matrix, in place. */
  solve(values: Float64Array, start: number): void {
    const size = this.#size;
    const lower = this.#lower;
    this.halfSolve(values, start);
    for (let row = size - 1; row >= 0; row--) {
      let rest = values[start + row];
      for (let at = row + 1; at < size; at++) rest -= lower[at * size + row] * values[start + at];
      values[start + row] = rest * this.#reciprocals[row];
    }
  }
}
