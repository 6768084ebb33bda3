// For the interactive mode: benchwright submit task.yaml --policy policy.ts --mode interactive
export function act({ x, goal }: Record<"x" | "goal", Float64Array>): number[] {
  return [5 * (goal[0] - x[0])];
}
