import { expect, onTestFinished } from "vitest";
import { bundledFiles } from "../../files/bundled.ts";
import { layeredSource, memorySource, textFiles } from "../../files/file-source.ts";
import { multiply, quatAt, rotate } from "../../math/quaternion.ts";
import { add, vec3At } from "../../math/vector.ts";
import type { ControllerConfig } from "../controller.ts";
import { createController } from "../controllers.ts";
import type { Robot } from "../robot.ts";
import { buildWorld, type WorldOptions } from "../world.ts";

export const FLOOR = `<mujoco><worldbody><geom type="plane" size="5 5 1"/></worldbody></mujoco>`;

export function filesOf(texts: Record<string, string>) {
  return layeredSource(memorySource(textFiles(texts)), memorySource(bundledFiles));
}

/** The world of `scene.xml`, a bare floor unless `texts` has one, with its robot at home. It closes with the test. */
export async function worldOf(texts: Record<string, string>, options: Partial<WorldOptions> = {}) {
  const world = await buildWorld({ files: filesOf({ "scene.xml": FLOOR, ...texts }), scene: "scene.xml", ...options });
  const { physics } = world;
  const robot = world.robot as Robot;
  onTestFinished(() => physics.close());
  world.robot?.goHome();
  physics.forward();
  return {
    physics,
    robot,
    toolPose() {
      const { body, position, quat } = robot.tool as NonNullable<Robot["tool"]>;
      const turn = quatAt(physics.data.xquat, body);
      return { position: add(vec3At(physics.data.xpos, body), rotate(turn, position)), quat: multiply(turn, quat) };
    },
    /** At 50 Hz. */
    control(config: ControllerConfig) {
      const controller = createController(config, physics, world.robot, Math.round(0.02 / physics.index.timestep));
      controller.start();
      const hold = (action: number[], steps: number) => {
        for (let step = 0; step < steps; step++) {
          controller.step(Float64Array.from(action));
          physics.forward();
        }
      };
      return { space: controller.space, hold };
    },
  };
}

/** For `toEqual`: each number within half a unit of the decimal place `digits`. */
export function about(values: Iterable<number>, digits: number) {
  return [...values].map((value) => expect.closeTo(value, digits));
}
