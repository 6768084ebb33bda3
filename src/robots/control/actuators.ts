import { keyframePose } from "../../physics/engine/keyframes.ts";
import type { Physics } from "../../physics/physics.ts";
import { holdingControl } from "../home.ts";
import type { Channel, Controller, ControllerConfig } from "./controller.ts";
import { badController, shortName } from "./controller-parts.ts";
import { aiming } from "./target-rule.ts";

type Config = Extract<ControllerConfig, { type: "actuators" }>;

/** Sets the controls of the actuators `ids`, by default all of the scene's. */
export function actuatorController(
  config: Config,
  physics: Physics,
  ids: readonly number[] = [...physics.index.actuators.keys()],
): Controller {
  const controls = limitedControls(config, physics, ids);
  const { channels, next } = aiming(config, controls, (keyframe) => keyframeControls(physics, keyframe, ids));
  return {
    channels,
    actuators: ids,
    command(action) {
      const { ctrl } = physics.data;
      for (let at = 0; at < ids.length; at++) ctrl[ids[at]] = next(at, action[at], ctrl[ids[at]]);
    },
  };
}

function limitedControls({ limits = [] }: Config, { index }: Physics, ids: readonly number[]): Channel[] {
  const controls = ids.map((id) => {
    const { name, range: [low, high] = [-Infinity, Infinity] } = index.actuators[id];
    return { label: shortName(name) || `actuator ${id}`, low, high };
  });
  for (const { actuator, low = -Infinity, high = Infinity } of limits) {
    const { name } = index.actuators[actuator];
    const control = controls[ids.indexOf(actuator)];
    if (!control) throw badController(`"${name}" has limits here, but this controller does not drive it.`);
    if (Math.max(control.low, low) > Math.min(control.high, high))
      throw badController(`The limits of "${name}" leave nothing of its range, ${control.low} to ${control.high}.`);
    control.low = Math.max(control.low, low);
    control.high = Math.min(control.high, high);
  }
  return controls;
}

function keyframeControls(physics: Physics, keyframe: number, ids: readonly number[]): number[] {
  const { actuators } = physics.index;
  const pose = keyframePose(physics, keyframe);
  return ids.map(
    (id) => holdingControl(physics, actuators[id], pose) ?? physics.model.key_ctrl[keyframe * actuators.length + id],
  );
}
