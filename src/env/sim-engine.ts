import { BenchwrightError } from "../core/error.ts";
import { requireNumbers } from "../core/options.ts";
import type { World } from "../robots/world.ts";
import type { SimEngine } from "./protocol.ts";
import type { NameBindings, NameKind } from "./scene/names.ts";
import { lookUp } from "./scene/names.ts";
import { areTouching, deepestTouch, separate } from "./scene/part.ts";
import { editPose, jointPosition, placeJoint } from "./scene/placement.ts";

export function createSimEngine({ physics, robots }: World): SimEngine {
  const { index } = physics;

  function finder<Kind extends NameKind>(kind: Kind): (word: string) => NameBindings[Kind] {
    const bound = new Map<string, NameBindings[Kind]>();
    return (word) => {
      const known = bound.get(word);
      if (known !== undefined) return known;
      const result = lookUp(kind, word, { index, robots });
      if (!("found" in result)) throw new BenchwrightError(result.code, `${physics.file}: ${result.message}`);
      bound.set(word, result.found);
      return result.found;
    };
  }
  const [frame, part, body, joint] = [finder("frame"), finder("part"), finder("body"), finder("joint")];

  return {
    robotName: robots[0]?.name,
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
      editPose(physics, body(name), (pose) => pose.position.set(position));
      physics.forward();
    },
    setJointPosition(name, position) {
      requireNumbers(`The position of "${name}"`, [position], 1, "bad-state");
      placeJoint(physics, joint(name), position);
      physics.forward();
    },
  };
}
