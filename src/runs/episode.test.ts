import { describe, expect, it, onTestFinished, vi } from "vitest";
import { OpenEnv } from "../evaluator/hosting/open-env.ts";
import { textFiles } from "../files/file-source.ts";
import { runEpisode } from "./episode.ts";
import { EpisodeRunner } from "./episode-runner.ts";
import { runInThisThread } from "./practice.ts";
import { openSlider, SLIDER_SCENE, SLIDER_SPEC } from "./testing/slider.ts";

const script = (source) => ({ kind: "script", entry: "p.js", files: textFiles({ "p.js": source }) });
const object = (act, reset = undefined) => ({ kind: "object", policy: { act, reset } });

async function run(policy, { episodes = 1, seed = 0, files = {}, entry = undefined, ...options } = {}) {
  return (await runInThisThread(await openSlider(files, entry), {}, policy, { episodes, seed, ...options })).result;
}

const hashes = (result) => result.episodes.map((episode) => episode.state_hash);

describe("the episode loop", () => {
  it("adds up the reward that the motion earns", async () => {
    const [episode] = (await run(object(() => [1]))).episodes;
    // Semi-implicit Euler: n steps of dt under an acceleration of 1 cover dt² n (n + 1) / 2.
    expect(episode).toMatchObject({ steps: 20, success: false, failure: false });
    expect(episode.cumulative_reward).toBeCloseTo((5 * 0.01 * 0.01 * 40 * 41) / 2, 10);
  });

  it("allows a policy a second for each step, beside what a heavy scene takes", async () => {
    const env = await (await openSlider()).select({}).scenarios[0].createEnv();
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const after = (seconds, work) => (input) => vi.advanceTimersByTime(1000 * seconds) && work(input);
    env.step = after(5, env.step.bind(env));
    const allowed = [];
    const job = { episode: 0, seed: 0, hidden: false };
    await runEpisode(env, { act: after(70, () => [0]) }, job, (seconds) => void allowed.push(seconds));
    env.close();
    expect(allowed.slice(0, 3)).toEqual([0, 6, 12]);
  });

  it("makes an episode depend on its own seed alone", async () => {
    const all = hashes(await run({ kind: "random" }, { episodes: 4, seed: 5 }));
    expect(hashes(await run({ kind: "random" }, { seed: 7 }))).toEqual([all[2]]);
    expect(new Set(all).size).toBe(4);
  });

  it("gives the policy the instruction, and a reset before each episode", async () => {
    const seen = [];
    const note = (what) => (context) =>
      void seen.push(`${what} ${context.episode} ${context.step} ${context.instruction}`);
    await run(
      object((_, context) => note("act")(context) ?? Array(20).fill([0]), note("reset")),
      { episodes: 2 },
    );
    expect(seen).toEqual(["reset 0 0", "act 0 0", "reset 1 0", "act 1 0"].map((call) => `${call} Push the puck.`));
  });

  it("asks once for each chunk, counts applied steps, and drops what is left at the end", async () => {
    const asked = [];
    const chunked = await run(
      object((_, { step }) => {
        asked.push(step);
        return Array.from({ length: 8 }, (_, row) => [(step + row) / 20]);
      }),
      { episodes: 2 },
    );
    expect(asked).toEqual([0, 8, 16, 0, 8, 16]);
    expect(chunked.episodes).toEqual(
      (
        await run(
          object((_, { step }) => [step / 20]),
          { episodes: 2 },
        )
      ).episodes,
    );
  });

  it("gives a slow policy the same episode as a quick one", async () => {
    const chunk = [[1], [2], [3]];
    const slow = object(() => new Promise((resolve) => setTimeout(resolve, 25, chunk)));
    expect(hashes(await run(slow))).toEqual(hashes(await run(object(() => chunk))));
  });

  it("says whether a run can be repeated", async () => {
    expect((await run(script("export const act = () => [0];"))).policy).toMatchObject({
      name: "p.js",
      reproducible: true,
    });
    expect((await run(object(() => [0]))).policy.reproducible).toBe(false);
  });

  it("names the success rule that applied: a parameter's, and each member's where a suite's differ", async () => {
    const parameter = "env_config_schema: { stops: { values: [true, false], default: false, desc: Ends early } }";
    const files = { "slider.yaml": `${SLIDER_SPEC}terminate_on_success: $stops\n${parameter}\n` };
    const push = object(() => [10]);
    const benchmark = await openSlider(files);
    const under = async (stops) => (await runInThisThread(benchmark, { stops }, push, { episodes: 1, seed: 0 })).result;
    expect(await under(false)).toMatchObject({ success_rule: "any_step", n_success: 1, avg_steps: 20 });
    expect(await under(true)).toMatchObject({
      success_rule: "ends_episode",
      avg_steps: expect.toSatisfy((n) => n < 20),
    });

    const mixed = { "slider.yaml": `${SLIDER_SPEC}terminate_on_success: false\n` };
    const { success_rule, benchmarks } = await run(push, { files: mixed, entry: "rails.yaml" });
    expect([success_rule, ...benchmarks.map((each) => each.success_rule)]).toEqual([
      undefined,
      "any_step",
      "ends_episode",
    ]);
  });

  it("takes success back from an episode that faults later", async () => {
    const files = { "slider.yaml": `${SLIDER_SPEC}terminate_on_success: false\n` };
    const result = await run(
      object((_, { episode, step }) => [episode === 1 && step === 19 ? Number.NaN : 10]),
      { episodes: 2, files },
    );
    expect(result).toMatchObject({ n_success: 1, n_faults: 1, faults: { "bad-action": 1 }, avg_reward: null });
    expect(result.episodes[1]).toMatchObject({ success: false, steps: 19 });
  });

  it("blames the policy where only its actions diverge, and goes on", async () => {
    const result = await run(
      object((_, { episode, step }) => [episode === 0 && step === 3 ? 1e13 : 1]),
      { episodes: 2 },
    );
    const stopped = await run(object((_, { step }) => (step < 3 ? [1] : [])));
    expect(result.episodes[0]).toMatchObject({ steps: 3, state_hash: hashes(stopped)[0], fault: { code: "diverged" } });
    expect(hashes(result)[1]).toBe(
      hashes(
        await run(
          object(() => [1]),
          { seed: 1 },
        ),
      )[0],
    );
  });

  it.each([
    ["a reward", 'dense_reward: [{ expr: "raw_action[0]^2" }]', "not-finite"],
    ["an observation", 'observation: [{ type: expr, value: "sqrt(-raw_action)" }]', "not-finite"],
    ["a built-in term", "dense_reward: [action_rate]", "bad-reward"],
  ])("lets no hidden policy fail its run by leaving %s without a value", async (_, lines, code) => {
    const benchmark = await openSlider({ "slider.yaml": `scene: slider.xml\naction_delay: 1\n${lines}` });
    const env = await benchmark.select({}).scenarios[0].createEnv();
    onTestFinished(() => env.close());
    const policy = { act: () => [[0], [-1], [1e200]] };
    await expect(runEpisode(env, policy, { episode: 0, seed: 0, hidden: false })).rejects.toMatchObject({ code });
    const { outcome } = await runEpisode(env, policy, { episode: 0, seed: 0, hidden: true });
    expect(outcome).toMatchObject({ steps: 2, fault: { code: "not-finite" } });

    const session = new OpenEnv(env, true);
    session.reset(0n, {});
    const steps = policy.act().map((action) => session.step([Float64Array.from(action)], 1));
    expect(steps[2]).toMatchObject({ truncated: true, fault: { code: "not-finite" } });
    expect(session.summary()).toMatchObject({ steps: 2, state_hash: outcome.state_hash });
  });

  it("blames the benchmark, on hidden seeds too, where zero actions leave a formula without a value", async () => {
    const benchmark = await openSlider({
      "slider.yaml": 'scene: slider.xml\ndense_reward: [{ expr: "ln(3 - step)" }]',
    });
    const env = await benchmark.select({}).scenarios[0].createEnv();
    onTestFinished(() => env.close());
    const playing = runEpisode(env, { act: () => [1] }, { episode: 0, seed: 0, hidden: true });
    await expect(playing).rejects.toMatchObject({ code: "not-finite" });
  });

  it("blames the scene where zero actions diverge too", async () => {
    const files = {
      "slider.xml": SLIDER_SCENE.replace('type="slide"', 'type="slide" stiffness="1e9"'),
      "slider.yaml": SLIDER_SPEC.replace(/success:\n.*\n/, ""),
    };
    await expect(run({ kind: "random" }, { files })).rejects.toMatchObject({
      code: "diverged",
      message: expect.stringMatching(/slider\.xml/),
    });
  });

  it("gives no one's policy a score in a scene without actuators", async () => {
    const files = { "slider.xml": SLIDER_SCENE.replace(/<actuator>.*/, "") };
    for (const policy of [script("export const act = () => [];"), object(() => []), { kind: "planner" }])
      await expect(run(policy, { files })).rejects.toMatchObject({ code: "no-robot" });
    expect(await run({ kind: "zero" }, { files })).toMatchObject({ avg_steps: 20, n_faults: 0 });
  });

  it("gives a suite its members and their mean", async () => {
    const result = await run(
      object(() => [10]),
      { entry: "rails.yaml", episodes: 3 },
    );
    expect(result).toMatchObject({ benchmark: "rails", n_episodes: 6, success_rate: 0.5 });
    expect(result.benchmarks).toMatchObject([
      { benchmark: "rails/near", success_rate: 1 },
      { benchmark: "rails/far", success_rate: 0 },
    ]);
    expect(result.episodes.map((episode) => episode.seed)).toEqual([0, 1, 2, 0, 1, 2]);
  });

  it("stops when it is cancelled", async () => {
    const cancel = new AbortController();
    const finished = [];
    const onProgress = (progress) => finished.push(progress.finished) === 2 && cancel.abort(new Error("enough"));
    await expect(run({ kind: "zero" }, { episodes: 100, signal: cancel.signal, onProgress })).rejects.toThrow("enough");
    expect(finished).toEqual([1, 2]);
  });
});

describe("a hidden episode", () => {
  const job = { scenario: 0, episode: 0, seed: (1n << 127n) + 5n, hidden: true, keep: "actions" };

  it("lets nothing out through a script's messages", async () => {
    const runner = new EpisodeRunner(
      await openSlider(),
      {},
      script("export function act(o) { console.log(o.qpos); throw new Error('at ' + o.qpos); }"),
    );
    expect(await runner.run({ ...job, hidden: false })).toMatchObject({ logs: [expect.stringMatching(/^\[-0\.0/)] });
    const result = await runner.run(job);
    expect(result.outcome.fault.code).toBe("policy-error");
    expect(JSON.stringify(result)).not.toMatch(/-0\.0|logs/);
    await runner.close();
  });

  it("gives the random policy nothing of its seed", async () => {
    const runner = new EpisodeRunner(await openSlider(), {}, { kind: "random" });
    const actionsOf = async (change) => (await runner.run({ ...job, ...change })).trace.actions;
    expect(await actionsOf({ seed: 9n })).toEqual(await actionsOf({}));
    expect(await actionsOf({ episode: 1 })).not.toEqual(await actionsOf({}));
    expect(Math.max(...(await actionsOf({})).map(Math.abs))).toBeLessThanOrEqual(1);
    await runner.close();
  });

  it("is closed to a privileged policy", async () => {
    await expect(new EpisodeRunner(await openSlider(), {}, { kind: "planner" }).run(job)).rejects.toMatchObject({
      code: "privileged-policy",
    });
  });
});
