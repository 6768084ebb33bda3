import { warnAt } from "../../physics/model/notes.ts";
import { childrenNamed, element, settingsOf, type XmlNode } from "../../physics/model/xml.ts";

/** How the robot is solved, which it may choose where the scene does not. The world's gravity and air are not its. */
const SOLVER_OPTIONS =
  /^(timestep|integrator|cone|impratio|solver|jacobian|actuatorgroupdisable|(\w+_)?(iterations|tolerance))$/;
/** These would switch a force off, or change it, for the scene's own bodies too. */
const WORLD_FLAGS = /^(gravity|contact|constraint|equality|limit|frictionloss|spring|damper|sensor|override|sleep)$/;
const OFF_BY_DEFAULT = /^(override|energy|fwdinv|invdiscrete|sleep|diagexact|ipc|speculative)$/;
/** These bear on no motion. */
const IDLE_FLAGS = /^(energy|fwdinv|invdiscrete|autoreset)$/;

function flagsOf(model: XmlNode): XmlNode[] {
  return childrenNamed(model, "option").flatMap((option) => childrenNamed(option, "flag"));
}

/** Gives `scene` the solver's options and flags of `robot`, but for those that it sets itself. */
export function adoptOptions(scene: XmlNode, robot: XmlNode): void {
  const settings = Object.entries(settingsOf(robot, "option")).filter(([name]) => SOLVER_OPTIONS.test(name));
  const adopted = element("flag", robot.place);
  const option = element("option", robot.place, Object.fromEntries(settings) as Record<string, string>, [adopted]);
  const ownFlags = Object.assign({}, ...flagsOf(scene).map(({ attributes }) => attributes));
  const flags = flagsOf(robot).flatMap(({ attributes, place }) =>
    Object.entries(attributes).map(([name, value]) => [name, { value, place }] as const),
  );

  for (const [name, { value, place }] of new Map(flags)) {
    if (name in ownFlags || value === (OFF_BY_DEFAULT.test(name) ? "disable" : "enable")) continue;
    if (WORLD_FLAGS.test(name)) {
      const message = `${name}="${value}" would hold for the whole scene, so an added robot cannot set it. Set it in the scene's <flag>.`;
      warnAt(robot, "no-effect", message, place);
    } else {
      adopted.attributes[name] = value;
      option.isRevised ||= !IDLE_FLAGS.test(name);
    }
  }
  option.isRevised ||= !!option.attributes.actuatorgroupdisable && !settingsOf(scene, "option").actuatorgroupdisable;
  scene.children.unshift(option);
}
