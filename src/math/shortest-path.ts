export type Point = readonly [x: number, y: number];
/** Convex, anticlockwise. */
export type Polygon = readonly Point[];

/** Metres. A path may graze an edge. */
const GRAZE = 1e-9;

function turn(from: Point, to: Point, point: Point): number {
  return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

function length(a: Point, b: Point): number {
  return Math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

/** Andrew's monotone chain. */
export function convexHull(points: readonly Point[]): Polygon {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((half) => {
    const chain: Point[] = [];
    for (const point of half) {
      while (chain.length >= 2 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= GRAZE * GRAZE)
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}

/** Whether some of the segment lies strictly inside the polygon. */
function cuts(from: Point, to: Point, polygon: Polygon): boolean {
  let [enter, leave] = [0, 1];
  for (let corner = 0; corner < polygon.length && enter < leave; corner++) {
    const [a, b] = [polygon[corner], polygon[(corner + 1) % polygon.length]];
    const [start, end] = [turn(a, b, from) - GRAZE, turn(a, b, to) - GRAZE];
    if (start <= 0 && end <= 0) return false;
    if (start <= 0) enter = Math.max(enter, start / (start - end));
    else if (end <= 0) leave = Math.min(leave, start / (start - end));
  }
  return enter < leave;
}

/** The length of the shortest way around `obstacles`, less any that holds an end. Infinite where there is none. */
export function shortestPath(start: Point, goal: Point, obstacles: readonly Polygon[]): number {
  const solid = obstacles.filter((polygon) => !cuts(start, start, polygon) && !cuts(goal, goal, polygon));
  // A* over the corners, which are the only places where a shortest path bends.
  const open = new Map<Point, number>([[goal, Infinity], ...solid.flat().map((corner) => [corner, Infinity] as const)]);
  let [here, travelled] = [start, 0];
  while (here !== goal) {
    let next: Point | undefined;
    let leastEstimate = Infinity;
    for (const [point, known] of open) {
      const direct = travelled + length(here, point);
      const best = direct < known && !solid.some((polygon) => cuts(here, point, polygon)) ? direct : known;
      open.set(point, best);
      const estimate = best + length(point, goal);
      if (estimate < leastEstimate) [next, leastEstimate] = [point, estimate];
    }
    if (!next) return Infinity;
    [here, travelled] = [next, open.get(next) ?? Infinity];
    open.delete(next);
  }
  return travelled;
}
