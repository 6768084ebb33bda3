import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { SLIDER_SCENE, SLIDER_SPEC } from "../../src/runs/testing/slider.ts";
import { explainCallFailure } from "../../src/wire/client.ts";
import { Proposals } from "../../src/wire/gen/ale/v1/proposals_pb.ts";
import { scratchFolder } from "../support/cli.ts";
import {
  encodeFiles,
  FILES,
  GUARDED_SPEC,
  PUSH,
  runBatch,
  type Served,
  script,
  serve,
  statusOf,
  task,
  until,
} from "../support/evaluator.ts";
import { released } from "../support/released.ts";

const ARGS = ["slider.yaml", "--limit", "open_proposals=3", "--limit", "proposals_per_hour=8"];
const ARM = "@benchwright/robots/arm7/arm7.xml";
let served: Served;
let tokens: Record<string, string>;
const as = (name: string) => served.as(tokens[name]);

/** It starts from the database of version 0.1.0, which has the challenge touch-cup. */
beforeAll(async () => {
  served = await serve(ARGS, {
    folder: scratchFolder({ ...FILES, "data/evaluator.db": released("evaluator/evaluator.db") }),
  });
  tokens = {};
  for (const name of ["amy", "bo", "cy", "di"]) tokens[name] = (await served.harness.createToken({ name })).token;
});
afterAll(() => served.stop());

const named = (name: string, spec = GUARDED_SPEC) => spec.replace(/^name: .*/, `name: ${name}`);
const files = (spec: string, more = {}, entry = "spec.yaml") => ({
  entry,
  files: encodeFiles({ "spec.yaml": spec, "slider.xml": SLIDER_SCENE, ...more }),
});
const goalUpTo = (high: number) => ({
  benchmark: "guarded",
  manifestJson: JSON.stringify({ goal: { type: "float", range: [0.1, high], default: 0.2, desc: "How far to push" } }),
});
const propose = async (name: string, kind: string, value: object, description = "For a test.") =>
  (await as(name).propose({ content: { case: kind, value }, description, checklistConfirmed: true })).proposal;
const codeOf = (call: Promise<unknown>) =>
  call.then(
    () => "ok",
    (error) => explainCallFailure(error).code,
  );
const servedNames = async () => (await served.harness.listBenchmarks({})).benchmarks.map(({ name }) => name);
const accept = ({ id }) => served.harness.acceptProposal({ proposalId: id });

async function checked({ id }) {
  const read = () => served.harness.getProposal({ proposalId: id });
  await until(async () => (await read()).proposal.state !== "checking");
  return read();
}

test("the operator's own file cannot be extended, even unnamed", async () => {
  expect(await servedNames()).toEqual(["slider"]);
  expect(await codeOf(propose("di", "manifest", { benchmark: "", manifestJson: "" }))).toBe("bad-proposal");
});

test("a benchmark is proposed once, seen by whom it concerns, and served only when accepted, across restarts", async () => {
  const sent = files(GUARDED_SPEC, { "adapter.py": "open('loaded', 'w')", "../escape.txt": "" });
  const [first, second] = await Promise.all([propose("amy", "benchmark", sent), propose("amy", "benchmark", sent)]);
  expect([second.id, first.state]).toEqual([first.id, "checking"]);
  await served.stop("SIGKILL");
  served = await serve(ARGS, { folder: served.folder });
  const review = await checked(first);
  expect(review.proposal).toMatchObject({ state: "open", kind: "benchmark", name: "guarded", submitter: "amy" });
  expect(review.trials[0]).toMatchObject({ policy: "zero", nEpisodes: 10, nSuccess: 0 });

  const agent = served.as((await as("amy").createEnv({ benchmark: "slider" })).agentToken);
  const callers = [served.as(), agent, as("bo"), as("amy")];
  const [U, P] = ["Unauthenticated", "PermissionDenied"];
  const table = {
    propose: [U, P, "InvalidArgument", "InvalidArgument"],
    listProposals: [U, P, "OK", "OK"],
    getProposal: [U, P, P, "OK"],
    acceptProposal: [U, P, P, P],
    returnProposal: [U, P, P, P],
    withdrawProposal: [U, P, P],
  };
  expect(Object.keys(table).sort()).toEqual(Proposals.methods.map(({ localName }) => localName).sort());
  const proposalId = first.id;
  for (const [method, statuses] of Object.entries(table)) {
    const calls = statuses.map((_, place) => statusOf(callers[place][method]({ proposalId, comment: "Mine." })));
    expect([method, await Promise.all(calls)]).toEqual([method, statuses]);
  }
  expect(await statusOf(served.harness.withdrawProposal({ proposalId }))).toBe(P);
  expect(await statusOf(as("amy").getProposal({ proposalId, withFiles: true }))).toBe(P);
  expect((await as("amy").getProposal({ proposalId })).effects).toEqual([]);
  const lists = [as("bo"), as("amy"), served.harness].map(
    async (each) => (await each.listProposals({})).proposals.length,
  );
  expect(await Promise.all(lists)).toEqual([0, 1, 1]);

  const kept = (await served.harness.getProposal({ proposalId, withFiles: true })).files.files;
  expect(Object.keys(kept).sort()).toEqual(["slider.xml", "spec.yaml"]);
  expect(readdirSync(served.folder, { recursive: true }).join()).not.toMatch(/spec\.yaml|adapter|loaded|escape/);
  expect(await servedNames()).not.toContain("guarded");
  expect(await codeOf(as("amy").createEnv({ benchmark: "guarded" }))).toBe("unknown-benchmark");
  const originOf = async (value) => (await runBatch(as("amy"), task(value), script(PUSH))).origin;
  expect(await originOf({ benchmarkFiles: sent })).toBe("submitted");

  const rival = await propose("bo", "benchmark", files(GUARDED_SPEC.replace("40", "30")));
  await checked(rival);
  expect((await Promise.all([accept(first), accept(first)])).map(({ proposal }) => proposal.state)).toEqual([
    "accepted",
    "accepted",
  ]);
  expect(await codeOf(accept(rival))).toBe("name-taken");
  expect(await codeOf(as("amy").withdrawProposal({ proposalId }))).toBe("proposal-closed");
  await served.stop("SIGKILL");
  served = await serve(ARGS, { folder: served.folder });
  expect(await originOf({ benchmark: "guarded" })).toBe("served");
});

test("a task becomes a challenge, which an extension leaves alone; a stale base is refused", async () => {
  const terms = { benchmark: "guarded", nEpisodes: 2, target: 1 };
  const cup = await propose("amy", "task", { name: "cup", task: terms, quota: 2 });
  const [late, wide, wider] = await Promise.all([
    propose("cy", "task", { name: "late", task: terms }),
    propose("bo", "manifest", goalUpTo(1)),
    propose("cy", "extension", files(GUARDED_SPEC.replace("0.9]", "1.5]"))),
  ]);
  for (const proposal of [cup, late, wide, wider]) await checked(proposal);
  const challenge = { case: "challenge", value: "cup" };
  expect(await codeOf(runBatch(as("bo"), challenge, script(PUSH)))).toBe("not-found");
  await accept(cup);
  const before = await runBatch(as("bo"), challenge, script(PUSH));
  expect([before.result.metrics.success_rate, before.origin]).toEqual([1, "served"]);

  expect((await checked(wide)).effects.join()).toMatch(/replaces the guarded.*keep their version.*cup/);
  await accept(wide);
  for (const stale of [wider, late]) {
    expect(await codeOf(accept(stale))).toBe("stale-base");
    expect(await checked(stale)).toMatchObject({
      proposal: { state: "open" },
      obstacle: expect.stringMatching(/has changed/),
    });
  }
  const [now] = (await served.harness.listBenchmarks({ name: "guarded" })).benchmarks;
  expect(JSON.parse(now.manifestJson).env_config_schema.goal.range).toEqual([0.1, 1]);
  const board = await as("bo").getLeaderboard({ challenge: "cup" });
  expect([board.benchmarkDigest, board.entries.length]).toEqual([before.benchmarkDigest, 1]);
  expect(now.digest).not.toBe(board.benchmarkDigest);

  await propose("cy", "task", { name: "late", task: terms });
  expect((await checked(late)).proposal).toMatchObject({
    state: "withdrawn",
    comment: "Replaced by a newer proposal for late.",
  });
  expect(await codeOf(served.harness.returnProposal({ proposalId: wider.id, comment: " " }))).toBe("bad-proposal");
  await served.harness.returnProposal({ proposalId: wider.id, comment: "Start from the new one." });
  const { proposal } = await as("cy").getProposal({ proposalId: wider.id });
  expect(proposal).toMatchObject({ state: "returned", comment: "Start from the new one.", decidedBy: "harness" });
  expect(await codeOf(accept(wider))).toBe("proposal-closed");
});

test("what cannot be served, or would pass for something else, is refused and not kept", async () => {
  const onSlider = { benchmark: "slider", nEpisodes: 2 };
  const names = {
    guarded: "name-taken",
    Sl1der: "name-taken",
    reach: "name-taken",
    touch_cup: "name-taken",
    slіder: "bad-name",
  };
  const cases = [
    ...Object.entries(names).map(([name, code]) => [code, "benchmark", files(named(name))]),
    ["invalid-benchmark", "benchmark", files(named("typo").replace("joint_above", "joint_abve"))],
    ["bad-proposal", "benchmark", files("", { "env.py": "class Env: pass" }, "env.py:Env")],
    ["bad-proposal", "extension", files(SLIDER_SPEC.replace("20", "30"))],
    ["not-an-extension", "extension", files(GUARDED_SPEC)],
    ["bad-manifest", "manifest", goalUpTo(0.5)],
    ["name-taken", "task", { name: "CUP", task: onSlider }],
    ["name-taken", "task", { name: "guarded", task: onSlider }],
    ["bad-task", "task", { name: "odd", task: { ...onSlider, target: -1 } }],
    ["bad-proposal", "task", { name: "own", task: { benchmarkFiles: files(GUARDED_SPEC), nEpisodes: 2 } }],
  ];
  for (const [place, [code, kind, value]] of cases.entries())
    expect([place, await codeOf(propose("di", kind, value))]).toEqual([place, code]);
  expect(await codeOf(propose("di", "task", { name: "long", task: onSlider }, "x".repeat(4001)))).toBe("size-limit");
  expect((await as("di").listProposals({})).proposals).toEqual([]);
});

test("the doctor's error fails a proposal, and an altered bundled file is pointed out", async () => {
  const free = named("free", SLIDER_SPEC).replace("0.2]", "-0.5]").replace("slider.xml", `"${ARM}"`);
  const proposal = await propose("di", "benchmark", files(free, { [ARM]: SLIDER_SCENE }));
  const {
    findings,
    proposal: { state },
  } = await checked(proposal);
  expect([state, findings[0].severity, findings[0].file]).toEqual(["failed", "error", "spec.yaml"]);
  expect(findings).toContainEqual(expect.objectContaining({ code: "altered-copy", file: ARM }));
  expect(await codeOf(accept(proposal))).toBe("proposal-closed");
});

test("a task whose legal choices make no env together fails", async () => {
  const fields =
    "  from: { type: float, range: [-1, 0], default: -0.1, desc: From }\n  to: { type: float, range: [-1, 0], default: 0, desc: To }";
  const spec = named("corners")
    .replace("low: -0.1, high: 0", "low: $from, high: $to")
    .replace("init_state", `${fields}\ninit_state`);
  await served.harness.publishBenchmark({ benchmark: files(spec) });
  const crossed = { benchmark: "corners", nEpisodes: 2, envConfig: { from: -0.2, to: -0.5 } };
  const { proposal, findings } = await checked(await propose("bo", "task", { name: "crossed", task: crossed }));
  expect([proposal.state, findings[0].message]).toEqual(["failed", expect.stringMatching(/low/)]);
});

test("the command line proposes, shows, tries and accepts", async () => {
  writeFileSync(join(served.folder, "goal.yaml"), "goal: { type: float, range: [0.1, 2], default: 0.2, desc: Far }");
  const command = ["proposal", "manifest", "guarded", "goal.yaml", "-m", "Further\u001b[2J"];
  expect((await served.cli(command, tokens.amy)).stderr).toMatch(/add --confirm:\n\[ \] Every platform/);
  const { id, state } = JSON.parse((await served.cli([...command, "--confirm", "--json"], tokens.amy)).stdout);
  expect(state).toBe("open");
  const shown = (await served.cli(["proposal", "show", id])).stdout;
  expect(shown).toMatch(
    /Further\\u001b.*spec\.yaml: changed.*\n {2}- {2}goal: .*\n {2}\+ {2}goal: .*goal\.range +\[0\.1,1\] +\[0\.1,2\]/s,
  );
  const tried = await served.cli(["proposal", "try", id, "--env-config", '{"goal": 2}', "--json"]);
  expect(JSON.parse(tried.stdout)).toMatchObject({ n_episodes: 3, env_config: { goal: 2 } });
  expect((await served.cli(["proposal", "accept", id])).stdout).toMatch(/guarded +amy +accepted/);
});

test("the pre-check's time, the undecided proposals and their rate have limits", async () => {
  await served.stop();
  served = await serve([...ARGS, "--limit", "precheck_seconds=1"], { folder: served.folder });
  const slow = await propose("di", "benchmark", files(named("slow").replace("max_steps: 40", "max_steps: 1000000")));
  expect(await codeOf(accept(slow))).toBe("busy");
  expect((await checked(slow)).findings[0]).toMatchObject({
    code: "not-examined",
    message: expect.stringMatching(/over 1 s/),
  });

  const ask = (name: string) => propose("di", "task", { name, task: { benchmark: "slider", nEpisodes: 2 } });
  await ask("a");
  await ask("b");
  await expect(ask("c")).rejects.toThrow("3 undecided proposals");
  await as("di").withdrawProposal({ proposalId: slow.id });
  for (const text of "1234")
    await propose("di", "task", { name: "a", task: { benchmark: "slider", nEpisodes: 2 } }, text);
  await expect(ask("c")).rejects.toThrow("8 proposals in an hour");
});
