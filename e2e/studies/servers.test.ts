// A policy server in a study and in a run: no key can cover its weights.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reply, serve } from "../../src/policy/testing/openpi-server.ts";
import { STUDY_FILES } from "../../src/studies/testing/lab.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";

/** With a force of 0 each episode takes 20 requests and fails, and with 9 it succeeds. */
async function serveForce() {
  const weights = { force: 0, requestsLeft: Infinity };
  const { url } = await serve((socket) =>
    weights.requestsLeft-- > 0 ? socket.send(reply([1, 1], [weights.force])) : socket.terminate(),
  );
  return { url, load: (force: number, requestsLeft = Infinity) => Object.assign(weights, { force, requestsLeft }) };
}

test("a study goes on after its server was lost only with --resume, and never mixes weights without it", async () => {
  const { url, load } = await serveForce();
  const cwd = scratchFolder({
    ...STUDY_FILES,
    "study.yaml": `benchmarks: [slider.yaml, rails.yaml]\npolicies: { idle: zero, served: "${url}/?key=secret" }\nn_episodes: 4`,
  });
  const study = async (...flags: string[]) =>
    (await benchwright(["study", "study.yaml", "--out", "out", "--json", ...flags], { cwd })).json();
  const read = (name: string) => readFileSync(join(cwd, "out", name), "utf8");

  load(0, 6 * 20 + 5);
  expect(await study()).toMatchObject({ code: "cells-failed" });
  expect(read("table.md")).toMatch(/^\| rails .* \| error \|$/m);
  for (const name of ["summary.csv", "table.md", "table.tex", "report.html"])
    expect(read(name)).not.toContain("secret");
  load(0);
  const resumed = await study("--resume");
  expect([resumed.played, resumed.reused, resumed.rows[1].cells[1].value]).toEqual([6, 18, 0]);
  load(9);
  const retrained = await study();
  expect([retrained.played, retrained.rows[0].cells[1].value]).toEqual([12, 1]);
});

test("so does a run", async () => {
  const { url, load } = await serveForce();
  const [cwd, env] = [scratchFolder(STUDY_FILES), { BENCHWRIGHT_HOME: scratchFolder() }];
  const run = (...flags: string[]) =>
    benchwright(["run", "slider.yaml", "--policy", url, "--episodes", "5", "--json", ...flags], { cwd, env });

  load(0, 3 * 20 + 5);
  expect((await run()).json()).toMatchObject({ code: "policy-server-lost" });
  // Other weights, so that the stored episodes can be told from the new ones.
  load(9);
  const resumed = await run("--resume");
  expect(resumed.stderr).toContain("Resuming after 3 episodes.");
  expect(resumed.json().episodes.map(({ success }) => success)).toEqual([false, false, false, true, true]);

  load(0, 3 * 20 + 5);
  await run();
  load(9);
  const afresh = await run();
  expect([afresh.stderr, afresh.json().n_success]).toEqual([expect.stringContaining("--resume goes on"), 5]);
});
