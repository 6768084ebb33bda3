import type { Finding } from "../../core/diagnostic.ts";
import { isWithin } from "../../core/diagnostic.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { type ClauseNode, clauseTrees } from "../../policy/planner/clause-tree.ts";
import { figure, findingAt } from "../finding.ts";
import type { StartCheck } from "../start-check.ts";
import { ALWAYS, allOf, canHold, conflictIn, type Formula } from "./formula.ts";
import { SceneLimits } from "./scene-limits.ts";
import { leastSteps, Translator } from "./translate.ts";

/** Why one clause alone cannot come out as it must. */
function describeLimit(env: SimulatedEnv, limits: SceneLimits, node: ClauseNode): string {
  const { clause } = node;
  const verdict = limits.constantVerdict(clause);
  if (verdict !== undefined)
    return `${clause.label} is ${verdict} on every sampled start, and no joint can change that. Name a body that moves, or give this one a joint.`;
  if (leastSteps(node) > env.maxSteps)
    return `${clause.label} takes at least ${leastSteps(node)} steps, but max_steps is ${env.maxSteps}. Raise that, or ask for less.`;
  const joint = env.physics.index.joints[Number(clause.call?.args.joint)];
  if (!joint?.range) return `${clause.label} is met by no state. Raise its threshold.`;
  const range = `${joint.range.map(figure).join(" to ")} ${joint.type === "slide" ? "m" : "rad"}`;
  const hint = joint.type === "hinge" ? " A spec's angles are in radians, whatever the scene's are in." : "";
  return `The threshold of ${clause.label} is beyond the joint's range, ${range}. Move it inside, or widen the range.${hint}`;
}

function nodesOf(node: ClauseNode): ClauseNode[] {
  return [node, ...node.members.flatMap(nodesOf)];
}

/** Proves, where it can, that a condition never holds. It says nothing of a dead branch where another may hold. */
export function unreachableCheck(env: SimulatedEnv): StartCheck {
  const limits = new SceneLimits(env);
  const translator = new Translator(env, limits);
  const [successes, failures, metrics] = (["success", "failure", "metric"] as const).map((role) =>
    clauseTrees(env.clauses, role),
  );
  const negated = new Set(
    [...successes, ...failures, ...metrics]
      .flatMap(nodesOf)
      .flatMap(({ connective, members }) => (connective === "not" ? members : [])),
  );
  const spell = (node: ClauseNode): string => `${negated.has(node) ? "not " : ""}${node.clause.label}`;

  function demandOf(node: ClauseNode, wanted: boolean, context: Formula): Formula {
    return allOf(translator.formulaOf(node, wanted, context), context);
  }

  /** The innermost clauses that cannot come out as wanted, each with the reason. */
  function explain(node: ClauseNode, wanted: boolean, context: Formula): { node: ClauseNode; reason: string }[] {
    const demand = demandOf(node, wanted, context);
    if (canHold(demand)) return [];
    const { connective, members, clause } = node;
    const isOpaque = !connective || (!wanted && (connective === "hold" || connective === "sequence"));
    const wantedInside = connective === "not" ? !wanted : wanted;
    const inner = isOpaque ? [] : members.flatMap((member) => explain(member, wantedInside, context));
    if (inner.length > 0) return inner;

    const conflict = conflictIn(demand);
    const own = conflict.filter((source) => isWithin(source.clause.path, clause.path));
    const others = conflict.filter((source) => !own.includes(source));
    const last = own.at(-1);
    // An empty group has no clause to blame, and `lint` warns of it.
    if (!last) return [];
    if (conflict.length === 1) return [{ node: last, reason: describeLimit(env, limits, last) }];
    const reason =
      others.length > 0
        ? `Wherever ${own.map(spell).join(" and ")} is met, so is the failure ${others.map(spell).join(" or ")}, which wins a tie. Keep the two apart.`
        : `${spell(last)} contradicts ${own.slice(0, -1).map(spell).join(" and ")}. For one after the other, use sequence; for either, any.`;
    return [{ node: last, reason }];
  }

  function report(root: ClauseNode, context: Formula, severity: Finding["severity"], upshot: string): Finding[] {
    return explain(root, true, context).map(({ node, reason }) =>
      findingAt(node.clause.path, severity, "unreachable", `${upshot} ${reason}`),
    );
  }

  /** A goal that is met only by pressing a joint through its limit. */
  function reportStrain(root: ClauseNode, context: Formula): Finding[] {
    const strained = nodesOf(root).filter(({ clause: { call } }) => {
      const end = ["joint_below", "joint_above"].indexOf(call?.name ?? "");
      return end >= 0 && !call?.variants && limits.rangeOf(Number(call?.args.joint))?.[end] === call?.args.value;
    });
    const atLimit = (node: ClauseNode): Formula => translator.formulaOf(node, false, ALWAYS);
    const culprit = strained.find((node) => !canHold(allOf(demandOf(root, true, context), atLimit(node))));
    if (!culprit) return [];
    const message = `The threshold of ${culprit.clause.label} is the very end of the joint's range, so only forcing the limit meets it. Move it inside.`;
    return [findingAt(culprit.clause.path, "warning", "unreachable", message)];
  }

  return {
    look: () => limits.look(),
    findings() {
      const notFailed = allOf(...failures.map((failure) => translator.formulaOf(failure, false, ALWAYS)));
      // A failure that always holds is found at reset.
      const context = canHold(notFailed) ? notFailed : ALWAYS;
      return [
        ...successes.flatMap((root) => {
          const proofs = report(root, context, "error", "No episode can succeed.");
          return proofs.length > 0 ? proofs : reportStrain(root, context);
        }),
        ...failures.flatMap((root) => report(root, ALWAYS, "warning", "No episode can fail.")),
        ...metrics.flatMap((root) => report(root, ALWAYS, "warning", "This condition never holds.")),
      ];
    },
  };
}
