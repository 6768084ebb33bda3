import type { Finding, Path } from "../core/diagnostic.ts";
import type { Clause } from "../env/clause.ts";
import { clauseTrees } from "../policy/planner/clause-tree.ts";
import type { Approach } from "./approach.ts";
import { figure, findingAt, share } from "./finding.ts";
import { rewardTerms, type Trial, type TrialPolicy } from "./trial.ts";

function of(trials: readonly Trial[], policy: TrialPolicy): Trial[] {
  return trials.filter((trial) => trial.policy === policy);
}

/** The success clause, less the groups around it that have no other member. */
function goalPath(clauses: readonly Clause[]): Path {
  const roots = clauseTrees(clauses, "success");
  if (roots.length !== 1) return ["success"];
  let [node] = roots;
  while (node.members.length === 1 && node.connective !== "not") [node] = node.members;
  return node.clause.path;
}

export function judgeBaselines(trials: readonly Trial[], clauses: readonly Clause[]): Finding[] {
  return (["zero", "random"] as const).flatMap((policy) => {
    const played = of(trials, policy);
    const won = played.filter(({ success }) => success);
    if (won.length === 0) return [];
    const count = `${share(won.length, played.length)} episodes, such as seed ${won[0].seed}`;
    if (policy === "zero") {
      const message = `A robot whose actions are all zero succeeds in ${count}. Ask for something that gravity and waiting do not bring about.`;
      return [findingAt(goalPath(clauses), "error", "idle-succeeds", message)];
    }
    const message = `Random actions succeed in ${count}, so luck passes for skill. Tighten the goal, or put it in a hold so that passing through is not enough.`;
    return [
      findingAt(goalPath(clauses), 2 * won.length >= played.length ? "error" : "warning", "random-succeeds", message),
    ];
  });
}

export function judgeStability(trials: readonly Trial[]): Finding[] {
  const diverged = trials.filter(({ fault }) => fault?.code === "diverged");
  const first = diverged.find(({ isSceneUnstable }) => isSceneUnstable) ?? diverged.at(0);
  if (!first) return [];
  const { policy, seed, fault, isSceneUnstable } = first;
  const count = `${share(of(diverged, policy).length, of(trials, policy).length)} episodes of the ${policy} policy`;
  const upshot = isSceneUnstable ? "which fails a run" : "and such episodes count at their worst";
  const message = `The simulation breaks down in ${count}, ${upshot}. Seed ${seed}: ${fault?.message}`;
  return [findingAt(["scene"], isSceneUnstable ? "error" : "warning", "unstable", message)];
}

export function judgeReference(trials: readonly Trial[]): Finding[] {
  const played = of(trials, "reference");
  const faulted = played.filter(({ fault }) => fault && fault.code !== "diverged");
  const warn = (message: string): Finding[] => [findingAt(["reference_policy"], "warning", "bad-policy", message)];
  if (faulted.length > 0)
    return warn(
      `The reference policy faults in ${share(faulted.length, played.length)} episodes. Seed ${faulted[0].seed}: ${faulted[0].fault?.message}`,
    );
  // The planner plays only where nothing else has succeeded.
  const solved = of(trials, "planner").find(({ success }) => success);
  if (played.length === 0 || !solved) return [];
  return warn(
    `The reference policy succeeds in none of ${played.length} episodes, though the planner does on seed ${solved.seed}. It is what "run" plays by default.`,
  );
}

/** Compares episodes from the same start, since starts differ in what they can pay. */
export function judgeReward(trials: readonly Trial[], clauses: readonly Clause[]): Finding[] {
  const richestFirst = trials.filter(({ fault }) => !fault).sort((a, b) => b.reward - a.reward);
  const pairs = [...new Set(trials.map(({ seed }) => seed))].flatMap((seed) => {
    const [won, lost] = [true, false].map((success) =>
      richestFirst.find((trial) => trial.seed === seed && trial.success === success),
    );
    return won && lost ? [{ won, lost }] : [];
  });
  const upsets = pairs.filter(({ won, lost }) => lost.reward > won.reward);
  if (upsets.length === 0 || 2 * upsets.length < pairs.length) return [];

  const [culprit] = rewardTerms(clauses)
    .map((term, place) => ({
      term,
      surplus: upsets.reduce((total, { won, lost }) => total + lost.paid[place] - won.paid[place], 0),
    }))
    .sort((a, b) => b.surplus - a.surplus);
  const [{ won, lost }] = upsets;
  const account = ({ reward, steps, policy }: Trial): string => `${figure(reward)} in ${steps} steps (${policy})`;
  const advice =
    lost.steps > won.steps
      ? "Success ends the episode, and its income with it: add a bonus for success, or make each step cost."
      : lost.steps < won.steps
        ? "Failure ends the episode, and its costs with it: add a penalty for failure, or a bonus for success."
        : "Check the signs of the weights, or add a bonus for success.";
  const message =
    `A failing episode out-earns every successful one on ${share(upsets.length, pairs.length)} starts that had both. ` +
    `On seed ${won.seed}, failing paid ${account(lost)} and succeeding ${account(won)}. ` +
    `${culprit ? `${culprit.term.label} makes most of the difference. ` : ""}${advice}`;
  return [findingAt(culprit?.term.path ?? ["dense_reward"], "warning", "reward-disagrees", message)];
}

export function describeUnsolved(trials: readonly Trial[], approach: Approach): Finding {
  const { path, account } = approach.obstacle();
  const [reference, planner] = [of(trials, "reference").length, of(trials, "planner").length];
  const fact =
    reference > 0
      ? `Neither the reference policy (${reference} episodes) nor the planner (${planner}) succeeded.`
      : `The planner did not succeed in ${planner} episodes, and no reference policy ran.`;
  const advice = "This is no proof that nothing can: a reference_policy that succeeds settles it.";
  return findingAt(path, "warning", "unsolved", [fact, account, advice].filter(Boolean).join(" "));
}
