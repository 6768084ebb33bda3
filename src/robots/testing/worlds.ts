import { expect, onTestFinished } from "vitest";
import { substepsFor } from "../../env/stage.ts";
import { bundledFiles } from "../../files/bundled.ts";
import { layeredSource, memorySource, textFiles } from "../../files/file-source.ts";
import { multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { add, vec3At } from "../../math/vector.ts";
import { actionSpace, type ControllerConfig, drive } from "../control/controller.ts";
import { createController } from "../control/controllers.ts";
import type { Tool } from "../robot.ts";
import { buildWorld, type WorldOptions } from "../world.ts";

export const FLOOR = `<mujoco><worldbody><geom type="plane" size="5 5 1"/></worldbody></mujoco>`;

export function filesOf(texts: Record<string, string>) {
  return layeredSource(memorySource(textFiles(texts)), memorySource(bundledFiles));
}

/** The world of `scene.xml`, a bare floor unless `texts` has one, with its robot at home. It closes with the test. */
export async function worldOf(texts: Record<string, string>, options: Partial<WorldOptions> = {}) {
  const world = await buildWorld({ files: filesOf({ "scene.xml": FLOOR, ...texts }), scene: "scene.xml", ...options });
  const { physics } = world;
  const robot = world.robots[0];
  onTestFinished(() => physics.close());
  for (const each of world.robots) each.goHome();
  physics.forward();
  return {
    physics,
    robot,
    robots: world.robots,
    toolPose() {
      const { body, position, quat } = robot.arms[0].tool as Tool;
      const turn = quatAt(physics.data.xquat, body);
      return { position: add(vec3At(physics.data.xpos, body), rotate(turn, position)), quat: multiply(turn, quat) };
    },
    /** At 50 Hz. */
    control(config: ControllerConfig) {
      const controller = createController([config], physics, world.robots, 0.02);
      controller.start?.();
      const hold = (action: number[], steps: number) => {
        for (let step = 0; step < steps; step++) {
          drive(physics, controller, Float64Array.from(action), substepsFor(physics, 50));
          physics.forward();
        }
      };
      return { space: actionSpace(controller), hold };
    },
  };
}

/** For `toEqual`: each number within half a unit of the decimal place `digits`. */
export function about(values: Iterable<number>, digits: number) {
  return [...values].map((value) => expect.closeTo(value, digits));
}
