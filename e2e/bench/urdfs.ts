// `npm run bench -- urdfs [--visuals] PATH…`: how many of the URDF files in or at these paths load and follow a target.
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { BenchwrightError, messageOf } from "../../src/core/error.ts";
import { folderSource } from "../../src/files/folder-source.node.ts";
import { restingQpos } from "../../src/physics/engine/marks.ts";
import type { Physics } from "../../src/physics/physics.ts";
import { buildWorld } from "../../src/robots/world.ts";

const LEAST_SHARE = 0.95;
/** Radians or metres, and at most half of the joint's range. */
const MOVE = { hinge: 0.1, slide: 0.01 };
/** Of the move. */
const TOLERANCE = 0.25;
const SETTLING_SECONDS = 2;
const MOST_SECONDS = 3;
/** How long a joint must stay at its target. */
const HOLD_SECONDS = 0.1;

/** The servos that cannot make a small move either way, each alone, under gravity, from the robot's rest. */
function stuckServos(physics: Physics): string[] {
  const { actuators, joints, timestep } = physics.index;
  const steps = (seconds: number): number => Math.round(seconds / timestep);
  const servos = actuators.map(({ joint }) => joints[joint as number]);
  physics.data.qpos.set(restingQpos(physics));
  physics.data.ctrl.set(servos.map(({ qposAddress }) => physics.data.qpos[qposAddress]));
  physics.step(steps(SETTLING_SECONDS));
  const rest = physics.save();

  function follows(id: number, direction: number): boolean {
    const { type, qposAddress, range: [low, high] = [-Infinity, Infinity] } = servos[id];
    const move = direction * Math.min(MOVE[type as keyof typeof MOVE], (high - low) / 2);
    physics.restore(rest);
    const goal = physics.data.qpos[qposAddress] + move;
    physics.data.ctrl[id] += move;
    if (physics.data.ctrl[id] < low || physics.data.ctrl[id] > high) return false;
    for (let step = 0, held = 0; step < steps(MOST_SECONDS); step++) {
      physics.step(1);
      held = Math.abs(physics.data.qpos[qposAddress] - goal) <= TOLERANCE * Math.abs(move) ? held + 1 : 0;
      if (held >= steps(HOLD_SECONDS)) return true;
    }
    return false;
  }
  return servos.filter((_, id) => !follows(id, 1) && !follows(id, -1)).map(({ name }) => name);
}

async function judge(scene: string, visuals: boolean): Promise<[verdict: string, detail: string]> {
  let physics: Physics | undefined;
  try {
    ({ physics } = await buildWorld({ files: folderSource("/"), scene, visuals }));
    const codes = physics.notes.warnings.map(({ code }) => code);
    const stuck = stuckServos(physics);
    const isIncomplete = codes.includes("missing-file") || codes.includes("bad-mesh");
    if (isIncomplete) return ["incomplete", `loads without some visuals; ${stuck.length} stuck`];
    if (physics.index.actuators.length === 0) return ["rigid", "has no joint that moves"];
    if (stuck.length > 0) return ["stuck", stuck.join(" ")];
    return ["follows", `${physics.index.actuators.length} servos ${[...new Set(codes)].join(" ")}`];
  } catch (error) {
    const isIncomplete = error instanceof BenchwrightError && error.code === "missing-file";
    return [isIncomplete ? "incomplete" : physics ? "stuck" : "refused", messageOf(error)];
  } finally {
    physics?.close();
  }
}

function urdfsAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names.filter((name) => /\.urdf$/i.test(name)).map((name) => join(path, name));
}

const words = process.argv.slice(2);
const paths = words.filter((word) => word !== "--visuals");
const counts: Record<string, number> = { follows: 0, rigid: 0, stuck: 0, refused: 0, incomplete: 0 };
for (const file of paths.flatMap(urdfsAt).sort()) {
  const [verdict, detail] = await judge(resolve(file), words.includes("--visuals"));
  counts[verdict]++;
  console.log(`${verdict.padEnd(10)} ${file}  ${detail}`);
}
const judged = counts.follows + counts.stuck + counts.refused;
console.log(
  counts,
  `\n${counts.follows} of ${judged} load and follow, of those with all their files and a joint to move.`,
);
if (!(counts.follows / judged >= LEAST_SHARE)) process.exitCode = 1;
