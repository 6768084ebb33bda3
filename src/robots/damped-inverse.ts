/** Returns the x that minimises |Jx − b|² + damping²|x|², for any b. `rows` are those of J. */
export function dampedInverse(rows: readonly number[][], damping: number): (target: readonly number[]) => number[] {
  // The Cholesky factor of JJᵀ + damping²I.
  const lower: number[][] = [];
  for (const [i, row] of rows.entries()) {
    lower.push([]);
    for (let j = 0; j <= i; j++) {
      const rest = inner(row, rows[j]) - inner(lower[i], lower[j]);
      lower[i].push(i === j ? Math.sqrt(rest + damping * damping) : rest / lower[j][j]);
    }
  }

  return (target) => {
    const weights: number[] = [];
    for (const [i, row] of lower.entries()) weights.push((target[i] - inner(weights, row)) / row[i]);
    const solution = rows[0].map(() => 0);
    for (let i = rows.length - 1; i >= 0; i--) {
      for (let j = i + 1; j < rows.length; j++) weights[i] -= lower[j][i] * weights[j];
      weights[i] /= lower[i][i];
      for (let column = 0; column < solution.length; column++) solution[column] += rows[i][column] * weights[i];
    }
    return solution;
  };
}

/** Over the length of `a`. */
export function inner(a: readonly number[], b: readonly number[]): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}
