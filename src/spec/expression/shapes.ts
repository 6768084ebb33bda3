// What the viewport draws for an expression.
import type { Shape } from "../../env/clause.ts";
import type { Frame } from "../../env/scene/frame.ts";
import type { Stage } from "../../env/stage.ts";
import { type Vec3, vec3At } from "../../math/vector.ts";
import { childrenOf, type Expression } from "./expression.ts";
import type { Syntax } from "./syntax.ts";

/** Metres. */
const GOAL_RADIUS = 0.015;

function nodesOf(node: Syntax): Syntax[] {
  return [node, ...childrenOf(node).flatMap(nodesOf)];
}

function isDifference(node: Syntax): boolean {
  if (node.kind === "call") return node.word.text === "distance";
  return node.kind === "operation" && node.operators[0].text === "-" && node.args.length === 2;
}

/** The bodies that it names, and the way from a `pos(body)` to each `$point` that it is measured against. */
export function shapesOf({ tree, names, references }: Expression, { physics, variables }: Stage): () => Shape[] {
  function frameAt(node: Syntax): Frame | undefined {
    const isPosition = node.kind === "call" && node.word.text === "pos" && node.args.length === 1;
    return isPosition ? (names[node.args[0].from] as Frame) : undefined;
  }
  function pointAt(node: Syntax): (() => Vec3) | undefined {
    const frame = frameAt(node);
    if (frame) return frame.body === 0 ? () => frame.position(physics) : undefined;
    const reference = node.kind === "call" ? references[node.word.from] : undefined;
    const numbers = reference && ("variable" in reference ? variables.get(reference.variable) : reference.numbers);
    return numbers?.length === 3 ? () => vec3At(numbers, 0) : undefined;
  }
  const ways = nodesOf(tree())
    .filter(isDifference)
    .map(childrenOf)
    .flatMap(([a, b]) => [
      { frame: frameAt(a), goal: pointAt(b) },
      { frame: frameAt(b), goal: pointAt(a) },
    ])
    .flatMap(({ frame, goal }) => (frame && goal ? { frame, goal } : []));
  const bodies = new Set(Object.values(names).map((found) => (found as Partial<Frame>).body ?? 0));
  bodies.delete(0);
  return () => [
    ...[...bodies].map((body): Shape => ({ kind: "body", body })),
    ...ways.flatMap(({ frame, goal }): Shape[] => [
      { kind: "segment", from: frame.position(physics), to: goal() },
      { kind: "sphere", center: goal(), radius: GOAL_RADIUS },
    ]),
  ];
}
