// Heads for the goal, and where a pillar is in the way, for the nearer edge of a circle around it.
type Observation = Record<"goal" | "pillar1" | "pillar2" | "pillar3" | "pillar4", Float64Array>;

/** Metres between centres: a pillar's radius, the rover's, and some room. */
const CLEARANCE = 0.47;

export function act({ goal, pillar1, pillar2, pillar3, pillar4 }: Observation): number[] {
  let heading = Math.atan2(goal[1], goal[0]);
  const pillars = [pillar1, pillar2, pillar3, pillar4]
    .map(([x, y]) => ({ range: Math.hypot(x, y), bearing: Math.atan2(y, x) }))
    .filter(({ range }) => range < Math.hypot(goal[0], goal[1]))
    .sort((a, b) => b.range - a.range);

  // The nearest pillar comes last, and so has the last word.
  for (const { range, bearing } of pillars) {
    const halfWidth = Math.asin(Math.min(CLEARANCE / range, 1));
    const offset = wrap(heading - bearing);
    if (Math.abs(offset) < halfWidth) heading = wrap(bearing + (offset < 0 ? -halfWidth : halfWidth));
  }
  return [Math.max(0, 1 - 1.5 * Math.abs(heading)), 2 * heading];
}

function wrap(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}
