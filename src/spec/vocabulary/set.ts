import { placeJoint } from "../../env/scene/placement.ts";
import { declarer } from "./declaration.ts";
import { outsideRange, type StartStep } from "./randomize.ts";
import { name, number } from "./value-type.ts";

export const SET = declarer<StartStep>()({
  name: "set",
  desc: "Sets one joint.",
  args: { joint: name("joint", "The joint."), value: number("m or rad", "Its position.") },
  check({ joint, value }, { index }) {
    const problem = outsideRange(index.joints[joint], value);
    return problem && { ...problem, path: ["value"] };
  },
  build: ({ joint, value }, { physics }) => ({ apply: () => placeJoint(physics, joint, value) }),
});
