import { inner } from "../math/vector.ts";

/** Finds the x that minimises |Jx − b|² + damping²|x|², for a J of a fixed size. It allocates nothing once it is made. */
export class DampedInverse {
  /** J, row after row. Call `factor` after writing it. */
  readonly matrix: Float64Array;
  readonly #height: number;
  readonly #width: number;
  readonly #damping: number;
  /** The Cholesky factor of JJᵀ + damping²I. */
  readonly #lower: Float64Array;
  readonly #weights: Float64Array;

  constructor(height: number, width: number, damping: number) {
    this.matrix = new Float64Array(height * width);
    this.#height = height;
    this.#width = width;
    this.#damping = damping;
    this.#lower = new Float64Array(height * height);
    this.#weights = new Float64Array(height);
  }

  factor(): void {
    const { matrix } = this;
    const height = this.#height;
    const width = this.#width;
    const lower = this.#lower;
    for (let i = 0; i < height; i++) {
      for (let j = 0; j <= i; j++) {
        const rest =
          inner(matrix, i * width, matrix, j * width, width) - inner(lower, i * height, lower, j * height, j);
        lower[i * height + j] =
          i === j ? Math.sqrt(rest + this.#damping * this.#damping) : rest / lower[j * height + j];
      }
    }
  }

  solve(target: Float64Array, solution: Float64Array): void {
    const { matrix } = this;
    const height = this.#height;
    const width = this.#width;
    const lower = this.#lower;
    const weights = this.#weights;
    for (let i = 0; i < height; i++)
      weights[i] = (target[i] - inner(weights, 0, lower, i * height, i)) / lower[i * height + i];
    for (let column = 0; column < width; column++) solution[column] = 0;
    for (let i = height - 1; i >= 0; i--) {
      for (let j = i + 1; j < height; j++) weights[i] -= lower[j * height + i] * weights[j];
      weights[i] /= lower[i * height + i];
      for (let column = 0; column < width; column++) solution[column] += matrix[i * width + column] * weights[i];
    }
  }
}
