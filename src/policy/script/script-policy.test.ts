import { describe, expect, it } from "vitest";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { faultOf } from "../policy-fault.ts";
import { readPolicy } from "../read-policy.ts";
import { observation, spaces } from "../testing/spaces.ts";

async function load(source, others = {}, entry = "policy.ts") {
  const logs = [];
  const choice = await readPolicy(`mine/${entry}`, memorySource(textFiles({ [`mine/${entry}`]: source, ...others })));
  const policy = await createPolicy(choice, { env: spaces, log: (line) => logs.push(line) });
  async function play(steps = 1, episode = 0, seed = 0) {
    const next = drivePolicy(policy, spaces, episode, seed);
    const actions = [];
    while (actions.length < steps) actions.push([...(await next(observation))]);
    return actions;
  }
  return { play, logs, choice };
}

describe("a script policy", () => {
  it("sees the observation and the context", async () => {
    const { play, logs } = await load(`
      export function act(o: Record<string, Float64Array>, c: any): number[] {
        console.log(c.instruction, o.goal, c.actionSpace.high[1]);
        return [o.position[2] + o.goal[0], c.step];
      }`);
    expect(await play(2)).toEqual([
      [7, 0],
      [7, 1],
    ]);
    expect(logs[0]).toBe("Go there. [4,5] Infinity");
  });

  it.each([
    ["a typed array", "export const act = (o) => o.goal.map((x) => -x);"],
    ["a default export", "export default { sign: -1, act(o) { return [this.sign * 4, -5]; } };"],
    [
      "async functions",
      "const k = await Promise.resolve(-4); export async function act() { await 0; return [k, -5]; }",
    ],
    ["a byte-order mark and CRLF", "\uFEFFexport function act() {\r\n  return [-4, -5];\r\n}\r\n"],
    [
      "types from the package",
      'import type { Policy } from "benchwright"; export const act: Policy["act"] = () => [-4, -5];',
    ],
  ])("may use %s", async (_, source) => {
    expect(await (await load(source)).play()).toEqual([[-4, -5]]);
  });

  it("imports its own files, and takes no others along", async () => {
    const { play, choice } = await load(
      `import { gain } from "./lib/gain"; import weights from "./weights.json" with { type: "json" };
       // import "./gone.ts"
       export const act = () => [gain, weights.bias];`,
      {
        "mine/lib/gain.ts": 'export { gain } from "../../common.js";',
        "common.ts": "export const gain: number = 3;",
        "mine/weights.json": '{"bias": 0.5}',
        "mine/secret.ts": "",
      },
    );
    expect(await play()).toEqual([[3, 0.5]]);
    expect([...choice.files.keys()].sort()).toEqual(["../common.ts", "lib/gain.ts", "policy.ts", "weights.json"]);
  });

  it("keeps state within an episode and none between episodes", async () => {
    const { play } = await load(`
      let calls = 0;
      export function reset() { calls += 10; }
      export function act() { Object.prototype.seen = (({}).seen ?? 0) + 1; return [++calls, globalThis.seen]; }`);
    expect(await play(2)).toEqual([
      [11, 1],
      [12, 2],
    ]);
    expect(await play(2, 1)).toEqual([
      [11, 1],
      [12, 2],
    ]);
  });

  it("draws from one generator, which follows the index and not the seed", async () => {
    const first = await load("export const act = (_, c) => [Math.random(), c.random()];");
    const second = await load("export const act = (_, c) => [c.random(), Math.random()];");
    expect(await first.play(2, 3, 1)).toEqual(await second.play(2, 3, 99));
    expect(await first.play(2, 3, 1)).not.toEqual(await first.play(2, 4, 1));
  });

  it.each([
    ["for (;;) {}", "policy-timeout", /^policy.ts.*loop never end/],
    ["for (;;) try { for (;;) {} } catch {}", "policy-timeout", /operations/],
    ["const again = () => { Promise.resolve().then(again); }; again(); return [0, 0];", "policy-timeout", /operations/],
    ["const kept = []; for (;;) kept.push(new Float64Array(1e6));", "policy-memory", /128 MiB/],
    ["globalThis.kept = []; for (;;) kept.push({ a: [1, 2, 3], b: {} });", "policy-memory", /128 MiB/],
    ['let text = "x"; for (;;) text += text;', "policy-memory", /128 MiB/],
    ["const deeper = () => deeper() + 1; deeper();", "policy-error", /stack overflow/],
    ['JSON.parse("[".repeat(1e6));', "policy-error", /stack/],
    ["o.nothing[0];", "policy-error", /^policy.ts:3: TypeError/],
    ['throw "plain";', "policy-error", /threw "plain"/],
    ["return new Promise(() => {});", "policy-error", /never settles/],
    ["return [Date.now(), 0];", "policy-error", /^policy.ts:3: .*no clock/],
    ["new Date();", "policy-error", /no clock/],
    ['fetch("x");', "policy-error", /'fetch' is not defined/],
    ["return [0, NaN];", "bad-action", /NaN at index 1/],
    ["return [[0, 0], [Infinity, 0]];", "bad-action", /Infinity at index 0/],
    ["return [0, 0, 0, 0];", "bad-action", /4 numbers, but the benchmark takes 2/],
    ["return [];", "bad-action", /0 numbers/],
    ['return ["1", 0];', "bad-action", /type string at index 0/],
    ["return;", "bad-action", /undefined in place of an action/],
  ])("faults only its own episode on: %s", async (body, code, message) => {
    const { play } = await load(`export function act(o, c) {\n if (c.episode > 0) return [1, 2];\n ${body}\n}`);
    expect(await play().catch(faultOf)).toEqual({ code, message: expect.stringMatching(message) });
    expect(await play(1, 1)).toEqual([[1, 2]]);
  });

  it("runs out of operations at the same step every time", async () => {
    const { play, logs } = await load(
      "export function act(_, c) { console.log(c.step); for (let i = 0; i < 4e6; i++); return [0, 0]; }",
    );
    await expect(play(100)).rejects.toMatchObject({ code: "policy-timeout" });
    const first = logs.splice(0);
    await expect(play(100)).rejects.toMatchObject({ code: "policy-timeout" });
    expect(first.length).toBeGreaterThan(2);
    expect(logs).toEqual(first);
  });

  it("has its printing cut short", async () => {
    const { play, logs } = await load(
      "export function act() { for (let i = 0; i < 5000; i++) console.warn(i); return [0, 0]; }",
    );
    await play();
    expect(logs).toHaveLength(1001);
  });

  it.each([
    ["policy.ts", "export function act() {\n  return [0, 0;\n}", /^policy.ts:2:\d+: SyntaxError/],
    ["policy.js", "export function act() {\n  return [0, 0;\n}", /^policy.js:2: SyntaxError/],
    ["policy.ts", "export function step() {}", /does not export a function "act"/],
    ["policy.ts", "", /does not export a function "act"/],
    ["policy.ts", 'import { x } from "./gone"; export const act = () => x;', /Cannot import ".\/gone" in policy.ts/],
    ["policy.js", 'import fs from "node:fs"; export const act = () => fs;', /Cannot import "node:fs"/],
    ["policy.ts", 'import "./broken.ts"; export const act = () => [0, 0];', /^broken.ts:2: Error: early/],
    ["policy.ts", "for (;;) {}", /operations/],
  ])("cannot load as %s: %s", async (entry, source, message) => {
    await expect(load(source, { "mine/broken.ts": '\nthrow new Error("early");' }, entry)).rejects.toMatchObject({
      code: "bad-policy",
      message: expect.stringMatching(message),
    });
  });
});
