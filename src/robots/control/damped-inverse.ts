import { blankNumbers } from "../../math/vector.ts";

/** Finds the x that minimises |Jx − b|² + damping²|x|², for a J of a fixed size. It allocates nothing once it is made. */
export class DampedInverse {
  /** J, row after row. Call `factor` after writing it. */
  readonly matrix: number[];
  readonly #height: number;
  readonly #width: number;
  readonly #damping: number;
  /** The Cholesky factor of JJᵀ + damping²I. */
  readonly #lower: number[];
  readonly #weights: number[];

  constructor(height: number, width: number, damping: number) {
    this.matrix = blankNumbers(height * width);
    this.#height = height;
    this.#width = width;
    this.#damping = damping;
    this.#lower = blankNumbers(height * height);
    this.#weights = blankNumbers(height);
  }

  factor(): void {
    const { matrix } = this;
    const height = this.#height;
    const width = this.#width;
    const lower = this.#lower;
    for (let i = 0; i < height; i++) {
      for (let j = 0; j <= i; j++) {
        let entry = 0;
        let known = 0;
        for (let at = 0; at < width; at++) entry += matrix[i * width + at] * matrix[j * width + at];
        for (let at = 0; at < j; at++) known += lower[i * height + at] * lower[j * height + at];
        const rest = entry - known;
        lower[i * height + j] =
          i === j ? Math.sqrt(rest + this.#damping * this.#damping) : rest / lower[j * height + j];
      }
    }
  }

  solve(target: readonly number[], solution: number[]): void {
    const { matrix } = this;
    const height = this.#height;
    const width = this.#width;
    const lower = this.#lower;
    const weights = this.#weights;
    for (let i = 0; i < height; i++) {
      let known = 0;
      for (let j = 0; j < i; j++) known += weights[j] * lower[i * height + j];
      weights[i] = (target[i] - known) / lower[i * height + i];
    }
    for (let i = height - 1; i >= 0; i--) {
      let rest = weights[i];
      for (let j = i + 1; j < height; j++) rest -= lower[j * height + i] * weights[j];
      weights[i] = rest / lower[i * height + i];
    }
    for (let column = 0; column < width; column++) {
      let total = 0;
      for (let i = height - 1; i >= 0; i--) total += matrix[i * width + column] * weights[i];
      solution[column] = total;
    }
  }
}
