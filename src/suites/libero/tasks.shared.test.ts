import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { decodeText } from "../../files/file-source.ts";
import { installedPacks } from "../../files/packs/installed.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { readAsset } from "../../robots/description/robosuite/piece.ts";
import {
  modelDifferences,
  open,
  RECORDINGS,
  recorded,
  startDifferences,
  startOf,
} from "../robosuite/testing/recordings.ts";
import { BddlDocument } from "./bddl/document.ts";
import type { Atom, BddlProblem, Declared } from "./bddl/problem.ts";
import { createLiberoEnv } from "./env.ts";
import { OFFICIAL_TASKS, type OfficialTask } from "./names.ts";
import { OBJECT_TYPES } from "./object-types.ts";
import { type Fact, jointsOf, type LiberoTask, ownerOf } from "./task.ts";
import { TASK_NAMES } from "./task-names.ts";

useSharedPacks({ libero: "libero/libero.zip", robosuite: "libero/robosuite.zip" });

const DRAWS = 24;

function asRecorded({ name, objects, fixtures, regions, ofInterest, init, goal }: BddlProblem) {
  const byType = (all: Declared[]) =>
    [...new Set(all.map(({ type }) => type.text))].map((text) => [
      text,
      all.filter(({ type }) => type.text === text).map((each) => each.name.text),
    ]);
  const atoms = (all: Atom[]) => all.map(({ predicate, args }) => [predicate, ...args].map(({ text }) => text));
  return {
    problem_name: name?.text,
    objects: byType(objects),
    fixtures: byType(fixtures),
    regions: regions.map(({ name, target, ranges, yaw, rgba }) => [
      name,
      { target: target.text, ranges, extra: [], yaw_rotation: yaw, rgba },
    ]),
    obj_of_interest: ofInterest.map(({ text }) => text),
    init: atoms(init),
    goal: atoms(goal),
  };
}

/** Every atom that the recordings judge, in a goal or not. */
function everyFact({ instances, regions }: LiberoTask): Fact[] {
  const movables = instances.filter(({ isFixture }) => !isFixture);
  const placements = movables.flatMap((subject) => [
    ...[...instances, ...regions]
      .filter((place) => place !== subject)
      .map((place) => ({ predicate: "on", subject, place })),
    ...regions.map((place) => ({ predicate: "in", subject, place })),
  ]);
  const states = [...instances, ...regions.filter((region) => region.kind === "site")]
    .filter((subject) => jointsOf(subject).length > 0)
    .flatMap((subject) => Object.keys(ownerOf(subject).type.states).map((predicate) => ({ predicate, subject })));
  return [...placements, ...states] as Fact[];
}

test("the suites and the object types are those of the catalog", () => {
  const { suites, categories } = JSON.parse(readFileSync(join(RECORDINGS, "libero/catalog.json"), "utf8"));
  expect(TASK_NAMES).toEqual(suites);
  expect(OFFICIAL_TASKS).toHaveLength(130);
  expect([...OBJECT_TYPES.keys()].sort()).toEqual(Object.keys(categories).sort());
  for (const [name, { file, turns, states }] of OBJECT_TYPES) {
    const { xml, rotation, joint_ranges } = categories[name];
    expect(file).toBe(`@${xml}`);
    // The stove turns about y, by nothing.
    if (name !== "flat_stove") expect(turns).toEqual(rotation);
    expect(Object.fromEntries(Object.entries(states).map(([state, { range }]) => [state, range]))).toEqual(
      joint_ranges,
    );
  }
});

test.each(OFFICIAL_TASKS)(
  "$suite $id has the recorded problem, model, starts and verdicts",
  async ({ name, problemFile }) => {
    const theirs = recorded(name.replace("libero/", "libero/tasks/"));
    const { problem, diagnostics } = new BddlDocument(decodeText(await readAsset(installedPacks, problemFile)));
    const inOrder = Object.fromEntries(
      ["objects", "fixtures", "regions"].map((key) => [key, Object.entries(theirs.problem[key])]),
    );
    expect(asRecorded(problem)).toEqual({ ...theirs.problem, ...inOrder });
    expect(problem.language).toBe(theirs.language);
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);

    const { env } = await open(name, { envConfig: { practice_starts: "sampled", settle_steps: 0 } });
    const { data } = env.physics;
    expect(modelDifferences(env, theirs.model)).toEqual([]);

    env.reset({ options: { init_index: 0 } });
    expect([...data.qpos, ...data.qvel]).toEqual(theirs.init_states.first_row.slice(1));

    const fixtures = Object.keys(theirs.body_poses);
    const draws = Array.from({ length: DRAWS }, (_, seed) => startOf(env, seed, fixtures));
    expect(startDifferences(theirs.resets, fixtures, draws)).toEqual([]);

    env.reset({ options: { init_index: theirs.init_index, body_poses: theirs.body_poses } });
    const atoms = env.clauses.filter((clause) => clause.kind === "condition" && clause.isLeaf);
    for (const { qpos, kind, goal, success, knife_edge } of theirs.states) {
      if (knife_edge) continue;
      const { info, reward } = env.scoreState({ qpos });
      const verdicts = atoms.map((atom) => atom.kind === "condition" && atom.holds());
      expect({ kind, goal: verdicts, success: info.success, reward }).toEqual({
        kind,
        goal,
        success,
        reward: Number(success),
      });
      const margins = atoms.map((atom) => (atom.kind === "condition" ? atom.margin() : Number.NaN));
      expect(margins.filter((margin, at) => !(verdicts[at] ? margin >= 0 : margin <= 0))).toEqual([]);
    }
  },
);

// A user's task may ask for any of these. Each scene is tried once, with the first task that has it.
const SCENES = [...new Map(OFFICIAL_TASKS.toReversed().map((task) => [sceneOf(task), task])).values()];

function sceneOf({ suite, name }: OfficialTask) {
  return /[A-Z_]+SCENE\d+/.exec(name)?.[0] ?? suite;
}

test.each(SCENES)("$suite $id has the recorded verdict on atoms outside its goal", async ({ name, problemFile }) => {
  const { atom_count, body_poses, states } = recorded(name.replace("libero/", "libero/tasks/"));
  const task = new BddlDocument(decodeText(await readAsset(installedPacks, problemFile))).task as LiberoTask;
  const goal = everyFact(task);
  expect(goal).toHaveLength(atom_count);
  const setting = { name, instruction: "", maxSteps: 1, settleSteps: 0, practisesOfficially: false };
  const env = await createLiberoEnv(installedPacks, { ...task, goal }, setting, false);
  onTestFinished(() => env.close());
  env.reset({ options: { body_poses } });
  for (const { qpos, kind, true_atoms } of states) {
    env.scoreState({ qpos });
    const ours = env.clauses.filter((clause) => clause.kind === "condition" && clause.isLeaf && clause.holds());
    const theirs = true_atoms.map(([predicate, ...args]: string[]) => `${predicate}(${args.join(", ")})`);
    expect(ours.map(({ label }) => label).sort(), kind).toEqual(theirs.sort());
  }
});
