import { BenchwrightError } from "../document/error.ts";
import { requireNumbers } from "../document/options.ts";
import type { Physics } from "../physics/physics.ts";
import type { Robot } from "../robots/robot.ts";
import { deepestTouch } from "./conditions/contact.ts";
import { jointPosition } from "./conditions/joint.ts";
import { lookUp } from "./names.ts";
import { areTouching, separate } from "./part.ts";
import { placeJoint, poseOf } from "./placement.ts";
import type { SimEngine } from "./protocol.ts";
import type { NameBindings, NameKind } from "./value-type.ts";

export function createSimEngine(physics: Physics, robot: Robot | undefined): SimEngine {
  const { index } = physics;

  function finder<Kind extends NameKind>(kind: Kind): (word: string) => NameBindings[Kind] {
    const bound = new Map<string, NameBindings[Kind]>();
    return (word) => {
      const known = bound.get(word);
      if (known !== undefined) return known;
      const result = lookUp(kind, word, { index, robot });
      if (!("found" in result)) throw new BenchwrightError(result.code, `${physics.file}: ${result.message}`);
      bound.set(word, result.found);
      return result.found;
    };
  }
  const [frame, part, body, joint] = [finder("frame"), finder("part"), finder("body"), finder("joint")];

  return {
    robotName: robot?.name,
    bodyPosition: (name) => frame(name).position(physics),
    bodyQuaternion: (name) => frame(name).quat(physics),
    jointPosition: (name) => jointPosition(physics, joint(name)),
    jointVelocity: (name) => physics.data.qvel[index.joints[joint(name)].dofAddress],
    hasContact(...bodies) {
      if (bodies.length === 0) return deepestTouch(physics) !== undefined;
      if (bodies.length !== 2) throw new BenchwrightError("usage", "hasContact takes two names, or none.");
      return areTouching(physics, ...separate(index, part(bodies[0]), part(bodies[1])));
    },
    setBodyPosition(name, position) {
      requireNumbers(`The position of "${name}"`, position, 3, "bad-state");
      poseOf(physics, body(name)).position.set(position);
      physics.forward();
    },
    setJointPosition(name, position) {
      requireNumbers(`The position of "${name}"`, [position], 1, "bad-state");
      placeJoint(physics, joint(name), position);
      physics.forward();
    },
  };
}
