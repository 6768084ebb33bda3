// What made a condition hold at one step.
import { formatQuantity } from "../../core/format-quantity.ts";
import { type Finding, finding, joined } from "./finding.ts";
import { type GoalNode, nameAsPart, type Readings } from "./goal.ts";
import { historyOf, stagesPassed } from "./history.ts";

function witness(node: GoalNode, held: boolean, readings: Readings, step: number): Finding {
  const { connective, members } = node;
  if (connective === "not") return witness(members[0], !held, readings, step);
  if (connective === "all" || connective === "any") {
    const deciding = members.filter((member) => historyOf(member, readings, 1)[step] === held);
    return joined(deciding.map((member) => witness(member, held, readings, step)));
  }
  if (connective === "hold" && held) {
    const summary = `${nameAsPart(members[0])} held for ${node.steps} steps in a row`;
    return finding("held", node, step, `${summary}.`, `${summary}, from step ${step - node.steps + 1}.`);
  }
  if (connective === "sequence" && held) {
    const passed = stagesPassed(node, readings, 1);
    const reasons = members.map((member, place) => ({
      clause: member.clause,
      step: passed[place],
      text: `Stage ${place + 1} of ${members.length}, ${nameAsPart(member)}, was passed at step ${passed[place]}.`,
    }));
    return {
      ...finding("held", node, step, `${members.map(nameAsPart).join(", then ")} held, in that order.`),
      reasons,
    };
  }
  const fact = `${nameAsPart(node)} ${held ? "held" : "did not hold"}`;
  const margin = connective ? Number.NaN : Math.abs(readings.margin?.(node.clause, step) ?? Number.NaN);
  const by = Number.isFinite(margin) ? `, by ${formatQuantity(margin, node.unit)}` : "";
  return finding(held ? "held" : "unheld", node, step, `${fact}.`, `${fact}${by}.`);
}

/** For a condition that held after `step`. A member that played no part in that is left out. */
export function whyHeld(node: GoalNode, readings: Readings, step: number): Finding {
  return witness(node, true, readings, step);
}
