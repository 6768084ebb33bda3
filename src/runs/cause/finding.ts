import type { GoalNode } from "./goal.ts";

/** Why an episode ended as it did, in terms that other episodes share. */
export interface Cause {
  /** Equal for episodes of one benchmark that ended for the same reason, whatever the policy or the env_config. */
  key: string;
  /** Plain sentences, with no figure of any one episode. */
  summary: string;
}

/** A clause's part in one episode. */
export interface Reason {
  /** Its place among the env's clauses. */
  clause: number;
  /** The step to look at. */
  step: number;
  text: string;
}

export interface Finding extends Cause {
  reasons: Reason[];
}

/** `kind` is a word for what became of the node. Without `text`, the summary says it all. */
export function finding(kind: string, node: GoalNode, step: number, summary: string, text = summary): Finding {
  return { key: `${kind}:${node.path}`, summary, reasons: [{ clause: node.clause, step, text }] };
}

export function joined(findings: readonly Finding[]): Finding {
  return {
    key: findings.map(({ key }) => key).join(" "),
    summary: findings.map(({ summary }) => summary).join(" "),
    reasons: findings.flatMap(({ reasons }) => reasons),
  };
}
