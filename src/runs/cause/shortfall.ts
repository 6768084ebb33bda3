// Why a condition never came out as it was wanted.
import { counted } from "../../core/counted.ts";
import { formatQuantity } from "../../core/format-quantity.ts";
import { type Finding, finding, joined } from "./finding.ts";
import { type GoalNode, nameAsPart, needsEveryMember, type Readings } from "./goal.ts";
import { historyOf, stagesPassed, streaksOf } from "./history.ts";

/** The steps in which a condition counted: from `from` to the last. */
interface Turn {
  readings: Readings;
  from: number;
  /** Such as " after a", for a later stage of a sequence. */
  since: string;
}

const AND = new Intl.ListFormat("en-GB");

function stepsMet(node: GoalNode, wanted: boolean, { readings, from }: Turn): number[] {
  return historyOf(node, readings, from).flatMap((held, step) => (step >= from && held === wanted ? step : []));
}

function never(node: GoalNode, wanted: boolean, { readings, from, since }: Turn): Finding {
  const { lastStep, margin } = readings;
  const [kind, summary] = wanted
    ? ["never", `${nameAsPart(node)} never held${since}.`]
    : ["always", `${nameAsPart(node)} held at every step${since}, and must not.`];
  if (!margin || node.connective) return finding(kind, node, lastStep, summary);
  const gapAt = (step: number): number => (wanted ? -1 : 1) * margin(node.clause, step);
  let nearest = from;
  for (let step = from; step <= lastStep; step++) if (gapAt(step) < gapAt(nearest)) nearest = step;
  if (!Number.isFinite(gapAt(nearest))) return finding(kind, node, lastStep, summary);
  const gap = `${formatQuantity(gapAt(nearest), node.unit)}${wanted ? "" : " of ceasing"}`;
  return finding(kind, node, nearest, summary, `${summary} It came within ${gap}, at step ${nearest}.`);
}

/** Each member was met at some step. Those that are no part of the conflict are dropped, the most often met first. */
function neverTogether(node: GoalNode, wanted: boolean, turn: Turn, met: number[][]): Finding {
  const members = node.members.map((member, place) => ({ member, steps: met[place] }));
  const metAt = new Int32Array(turn.readings.lastStep + 1);
  for (const steps of met) for (const step of steps) metAt[step]++;
  const blamed = new Set(members);
  for (const each of members.toSorted((a, b) => b.steps.length - a.steps.length)) {
    for (const step of each.steps) metAt[step]--;
    if (metAt.includes(blamed.size - 1, turn.from)) for (const step of each.steps) metAt[step]++;
    else blamed.delete(each);
  }
  const { lastStep } = turn.readings;
  const parts = [...blamed].map(({ member, steps }) => {
    const name = `${wanted ? "" : "not "}${nameAsPart(member)}`;
    const step = steps[steps.length - 1];
    const text = `${name} held for ${steps.length} of ${lastStep - turn.from + 1} steps, last at step ${step}.`;
    return { name, path: member.path, reason: { clause: member.clause, step, text } };
  });
  const summary = `${AND.format(parts.map(({ name }) => name))} each held, but never together${turn.since}.`;
  return {
    key: `apart:${parts.map(({ path }) => path).join("+")}`,
    summary,
    reasons: [{ clause: node.clause, step: lastStep, text: summary }, ...parts.map(({ reason }) => reason)],
  };
}

function ofEvery(node: GoalNode, wanted: boolean, turn: Turn): Finding {
  const met = node.members.map((member) => stepsMet(member, wanted, turn));
  const unmet = node.members.filter((_, place) => met[place].length === 0);
  if (unmet.length === 0) return neverTogether(node, wanted, turn, met);
  return joined(unmet.map((member) => shortfall(member, wanted, turn)));
}

/** One member would have done, so the cause is the whole group's. The reasons say how each fared. */
function ofAlternatives(node: GoalNode, wanted: boolean, turn: Turn): Finding {
  const each = joined(node.members.map((member) => shortfall(member, wanted, turn)));
  if (node.members.length === 1) return each;
  const summary = `Neither ${node.members.map(nameAsPart).join(" nor ")} ever held${turn.since}.`;
  const whole = wanted ? finding("never", node, turn.readings.lastStep, summary) : never(node, wanted, turn);
  return { ...whole, reasons: [...whole.reasons, ...each.reasons] };
}

function ofHold(node: GoalNode, turn: Turn): Finding {
  const [inner] = node.members;
  const { lastStep } = turn.readings;
  const streaks = streaksOf(historyOf(inner, turn.readings, turn.from));
  const longest = streaks.reduce((most, streak) => Math.max(most, streak));
  if (longest === 0) return shortfall(inner, true, turn);
  const end = streaks.lastIndexOf(longest);
  const [kind, what] = end === lastStep ? ["late", "still held at the end, but not yet"] : ["brief", "held, but never"];
  const summary = `${nameAsPart(inner)} ${what} for ${node.steps} steps in a row${turn.since}.`;
  return finding(
    kind,
    node,
    end,
    summary,
    `${summary} Its longest streak was ${counted(longest, "step")}, to step ${end}.`,
  );
}

function ofStage(node: GoalNode, passed: readonly number[], turn: Turn): Finding {
  const { readings } = turn;
  const { members } = node;
  const stage = members[passed.length];
  const done = new Set(members.slice(0, passed.length).map(nameAsPart));
  // A stage is out of order only if it was brought about: not if it held from the start, or repeats a passed one.
  const firstHeld = (member: GoalNode): number =>
    done.has(nameAsPart(member))
      ? -1
      : historyOf(member, readings, turn.from).findIndex(
          (held, step, all) => step > turn.from && held && !all[step - 1],
        );
  let own = turn;
  if (passed.length > 0) {
    const before = nameAsPart(members[passed.length - 1]);
    own = { readings, from: passed[passed.length - 1] + 1, since: ` after ${before}` };
    const early = firstHeld(stage);
    if (early >= 0 && early < own.from) {
      const summary = `${nameAsPart(stage)} held out of order, and never${own.since}.`;
      const text = `${summary} It held at step ${early}, and its turn came after step ${own.from - 1}.`;
      return finding("early", stage, early, summary, text);
    }
    if (own.from > readings.lastStep)
      return finding("no-time", stage, readings.lastStep, `no step was left for ${nameAsPart(stage)}${own.since}.`);
  }
  const unmet = shortfall(stage, true, own);
  const later = members.slice(passed.length + 1).find((member) => firstHeld(member) >= 0);
  if (!later) return unmet;
  return joined([unmet, finding("early", later, firstHeld(later), `${nameAsPart(later)} held, but out of order.`)]);
}

function ofSequence(node: GoalNode, turn: Turn): Finding {
  const passed = stagesPassed(node, turn.readings, turn.from);
  const { key, summary, reasons } = ofStage(node, passed, turn);
  const [first, ...others] = reasons;
  const lead = `At stage ${passed.length + 1} of ${node.members.length}, `;
  const led = (text: string): string => lead + text.replace(/^(Neither|At stage) /, (word) => word.toLowerCase());
  return { key, summary: led(summary), reasons: [{ ...first, text: led(first.text) }, ...others] };
}

function shortfall(node: GoalNode, wanted: boolean, turn: Turn): Finding {
  switch (node.connective) {
    case "not":
      return shortfall(node.members[0], !wanted, turn);
    case "all":
    case "any":
      return (needsEveryMember(node, wanted) ? ofEvery : ofAlternatives)(node, wanted, turn);
    case "hold":
      return wanted ? ofHold(node, turn) : never(node, wanted, turn);
    case "sequence":
      return wanted ? ofSequence(node, turn) : never(node, wanted, turn);
    default:
      return never(node, wanted, turn);
  }
}

/** For a condition that held after none of the episode's steps. */
export function whyNeverHeld(node: GoalNode, readings: Readings): Finding {
  return shortfall(node, true, { readings, from: 1, since: "" });
}
