import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../e2e/support/cli.ts";
import { BenchmarkProtocol, evaluateBenchmark, PolicyRunner, registerBenchmark, StepInfo } from "../index.ts";
import { SLIDER_FILES } from "./testing/slider.ts";

const folder = scratchFolder({
  ...SLIDER_FILES,
  "empty.xml": "<mujoco/>",
});
const scene = join(folder, "slider.xml");
const spec = join(folder, "slider.yaml");

class Counting extends BenchmarkProtocol {
  maxSteps = 10;
  supportedRobots = ["arm7", "arm6"];
  defaultRobot = "arm7";
  starts = [];
  steps = 0;
  onEpisodeStart(sim, rng) {
    super.onEpisodeStart(sim, rng);
    this.starts.push(rng.random());
    this.steps = 0;
  }
  onStep() {
    return new StepInfo({ reward: ++this.steps });
  }
  isSuccess() {
    return this.steps === 4;
  }
}

describe("PolicyRunner", () => {
  it("runs a BenchmarkProtocol, with a generator for each seed", async () => {
    const counting = new Counting();
    const result = await new PolicyRunner().evaluate({ spec: counting, policy: "zero", nEpisodes: 2, seed: 3 });
    expect(result).toMatchObject({
      status: "success",
      benchmark: "Counting",
      n_success: 2,
      avg_steps: 4,
      avg_reward: 1 + 2 + 3 + 4,
    });
    await new PolicyRunner().evaluate({ spec: counting, policy: "zero", nEpisodes: 1, seed: 4 });
    expect(counting.starts[2]).toBe(counting.starts[1]);
    expect(counting.starts[0]).not.toBe(counting.starts[1]);
  });

  it("returns an unsupported robot as an error with the allowed list, before episode 1", async () => {
    const counting = new Counting();
    const refusal = { status: "error", code: "unsupported-robot", supported_robots: ["arm7", "arm6"] };
    expect(await new PolicyRunner({ robot: "rover" }).evaluate({ spec: counting, policy: "zero" })).toMatchObject(
      refusal,
    );
    registerBenchmark("counting", counting);
    expect(await evaluateBenchmark("counting", { robot: "rover" })).toMatchObject(refusal);
    expect(counting.starts).toEqual([]);
    expect(await evaluateBenchmark("counting", { robot: "arm6", nEpisodes: 1 })).toMatchObject({
      env_config: { robot: "arm6" },
    });
  });

  it("runs a successFn through the same loop", async () => {
    const evaluate = (successFn, force) =>
      new PolicyRunner({ scene }).evaluate({ successFn, policy: () => [force], nEpisodes: 1, maxSteps: 30 });
    // At 10 m/s², the puck passes 0.1 m in its 14th physics step and closes the gap of 0.4 m in its 28th.
    expect(await evaluate((sim) => sim.jointPosition("rail") > 0.1, 10)).toMatchObject({ n_success: 1, avg_steps: 7 });
    expect(await evaluate("contact", 10)).toMatchObject({ n_success: 1, avg_steps: 14, avg_reward: 0 });
    expect(await evaluate("contact", -10)).toMatchObject({ n_success: 0, avg_steps: 30 });
  });

  it("takes a policy as an object or a function", async () => {
    const results = [];
    for (const policy of [
      {
        force: 10,
        act() {
          return [this.force];
        },
      },
      async () => [10],
    ])
      results.push(await evaluateBenchmark(spec, { policy, nEpisodes: 2 }));
    expect(results[0].n_success).toBe(2);
    expect(results.map((result) => result.episodes)).toEqual(Array(2).fill(results[0].episodes));
  });

  it.each([
    [{ spec, nEpisodes: 0 }, "usage", /episodes/],
    [{ spec, nEpisodes: 2.7 }, "usage", /episodes/],
    [{ spec, seed: -1 }, "usage", /seed/],
    [{ spec, n_episodes: 3 }, "usage", /Did you mean "nEpisodes"/],
    [{ spec, maxSteps: 5 }, "usage", /own limit of 20/],
    [{}, "usage", /either spec or successFn/],
    [{ spec, successFn: "contact" }, "usage", /either spec or successFn/],
    [{ successFn: "touch" }, "usage", /"contact" or a function/],
    [{ successFn: (sim) => sim.jointPosition("rail") }, "usage", /true or false/],
    [{ successFn: "contact", maxSteps: 0 }, "invalid-benchmark", /maxSteps/],
    [{ spec, policy: {} }, "usage", /"act"/],
    [{ spec, workers: 0 }, "usage", /workers/],
    [{ spec, policy: "randon" }, "unknown-policy", /Did you mean "random"/],
    [{ spec, policy: "gone.ts" }, "missing-file", /gone.ts/],
    [{ spec, policy: () => undefined }, "all-episodes-faulted", /undefined in place of an action/],
  ])("returns an error and no score for case %#", async (options, code, message) => {
    const result = await new PolicyRunner("spec" in options ? {} : { scene }).evaluate(options);
    expect(result).toMatchObject({ status: "error", code, message: expect.stringMatching(message) });
    expect(result).not.toHaveProperty("success_rate");
  });

  it("does not drop a scene that it was given", async () => {
    expect(() => new PolicyRunner({ scen: scene })).toThrow('Did you mean "scene"');
    const result = await new PolicyRunner({ scene }).evaluate({ spec });
    expect(result).toMatchObject({ code: "usage", message: expect.stringContaining("has its own scene") });
  });

  it("does not score a scene without a robot", async () => {
    const result = await new PolicyRunner({ scene: join(folder, "empty.xml") }).evaluate({ successFn: "contact" });
    expect(result).toMatchObject({ status: "error", code: "no-robot" });
  });
});
