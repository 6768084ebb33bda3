import { onTestFinished, vi } from "vitest";
import { actuatorController } from "../../robots/control/actuators.ts";
import { filesOf } from "../../robots/testing/worlds.ts";
import { buildWorld } from "../../robots/world.ts";
import { BenchmarkProtocol } from "../protocol.ts";
import { type EnvParts, ProtocolEnv } from "../protocol-env.ts";
import { createStage, type Stage } from "../stage.ts";

/** 2 kg on a rail without friction, driven in newtons. */
const CART = `<mujoco><worldbody><body name="cart"><joint name="rail" type="slide" axis="1 0 0"/><geom size=".1" mass="2"/></body></worldbody>
  <actuator><motor joint="rail"/></actuator></mujoco>`;

type Parts = Partial<Pick<EnvParts, "observation" | "hooks">> & { maxSteps?: number; instruction?: () => string };

/** A cart at 50 Hz, with parts that no spec can declare. It closes with the test. */
export async function stagedEnv(build: (stage: Stage) => Parts) {
  const world = await buildWorld({ files: filesOf({ "cart.xml": CART }), scene: "cart.xml" });
  onTestFinished(() => world.physics.close());
  const stage = createStage(world, 1, 10);
  const { maxSteps = 100, instruction, observation = [], hooks } = build(stage);
  class Cart extends BenchmarkProtocol {
    maxSteps = maxSteps;
    supportedRobots = [];
    defaultRobot = "";
    onStep = () => ({});
    isSuccess = () => false;
  }
  const benchmark = Object.defineProperty(new Cart(), "instruction", { get: () => instruction?.() });
  const controller = actuatorController({ type: "actuators", scale: 1 }, world.physics);
  return new ProtocolEnv({ stage, controller, benchmark, observation, hooks });
}

/** The cart with a lazy image of its speed, which `compute` draws. */
export async function cameraEnv() {
  const compute = vi.fn();
  const env = await stagedEnv(({ physics }) => {
    compute.mockImplementation(() => new Uint8Array(12).fill(Math.round(100 * physics.data.qvel[0])));
    return {
      observation: [
        { space: { name: "image", dtype: "uint8", shape: [2, 2, 3], low: [0], high: [255] }, compute },
        { name: "qpos", size: 1, read: () => physics.data.qpos },
      ],
    };
  });
  return { env, compute };
}
