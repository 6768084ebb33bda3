import { expect, onTestFinished, test } from "vitest";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { add, distance, scale, subtract, vec3At } from "../../math/vector.ts";
import { buildWorld } from "../world.ts";
import { drive } from "./controller.ts";
import { createController } from "./controllers.ts";
import { OSC_POSE } from "./osc.ts";

/** Three joints, so its tool cannot take every pose, and motors with a gear. */
function armWith(actuator: string) {
  return `<mujoco>
    <worldbody><body pos="0 0 1">
      <joint name="rail" type="slide" axis="0 1 0"/><geom size=".05"/>
      <body><joint name="shoulder" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 .3 0 0" size=".02"/>
        <body pos=".3 0 0"><joint name="elbow" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 0 0 -.3" size=".02"/>
          <site name="tool" pos="0 0 -.3"/>
    </body></body></body></worldbody>
    <actuator>${["rail", "shoulder", "elbow"].map((joint) => `<${actuator} joint="${joint}" gear="4"/>`).join("")}</actuator>
  </mujoco>`;
}

async function controlled(actuator: string) {
  const robotFile = "{model: arm.xml, arm_joints: [rail, shoulder, elbow], tool: tool}";
  const files = memorySource(textFiles({ "arm.xml": armWith(actuator), "arm.yaml": robotFile }));
  const { physics, robots } = await buildWorld({ files, scene: "arm.xml", robot: { name: "arm", file: "arm.yaml" } });
  onTestFinished(() => physics.close());
  const controller = createController([OSC_POSE], physics, robots, 0.05);
  physics.forward();
  controller.start();
  return {
    physics,
    step: (action) => drive(physics, controller, action, 25),
    tool: () => vec3At(physics.data.site_xpos, 0),
  };
}

test("it holds an arm against gravity, and takes its tool where actions lead", async () => {
  const { physics, step, tool } = await controlled("motor");
  const start = tool();
  for (let taken = 0; taken < 10; taken++) step(new Float64Array(6));
  expect(distance(tool(), start)).toBeLessThan(1e-9);

  // Along the rail, the orientation that it keeps is no hindrance.
  const target = add(start, [0, 0.1, 0]);
  for (let taken = 0; taken < 40; taken++) {
    step(Float64Array.of(...scale(subtract(target, tool()), 10), 0, 0, 0));
    physics.forward();
  }
  expect(distance(tool(), target)).toBeLessThan(0.002);
});

test("it refuses an arm with servos, and names the controller for one", async () => {
  await expect(controlled("position")).rejects.toThrow(/needs a <motor> on the joint "rail".*end_effector/);
});
