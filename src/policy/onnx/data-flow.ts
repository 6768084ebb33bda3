import type { Graph, GraphNode, ModelGraph } from "./graph.ts";

const SAMPLERS = ["Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"];
/** What they give does not depend on the values that they get. */
const MEASURES = ["Shape", "Size"];
/** They pass on the values of their first input. */
const CARRIERS = ["Cast", "CastLike", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"];

/** `undefined` where it is no constant. */
function isZero(graph: Graph | undefined, value: string): boolean | undefined {
  return graph && (graph.isZero.get(value) ?? isZero(graph.outer, value));
}

function samples({ operator, inputs: [, ratio, isTraining] }: GraphNode, graph: Graph): boolean {
  if (operator === "Dropout") return isZero(graph, isTraining) === false && !isZero(graph, ratio);
  return SAMPLERS.includes(operator);
}

/** The operator of a node that draws random numbers on the way to `output`. Exports often sample for other outputs only. */
export function samplerBehind({ main, functions }: ModelGraph, output: string): string | undefined {
  const seen = new Set<GraphNode>();
  const pending: [Graph, string][] = [[main, output]];
  const entered = new Map<Graph, Set<string>>();
  function follow(graph: Graph, values: readonly string[]): void {
    const followed = entered.get(graph) ?? new Set();
    entered.set(graph, followed);
    for (const value of values) if (!followed.has(value)) pending.push([graph, value]);
    for (const value of values) followed.add(value);
  }
  for (const [graph, value] of pending) {
    const node = graph.producers.get(value);
    if (!node) {
      if (graph.outer) follow(graph.outer, [value]);
      continue;
    }
    const body = functions.get(node.callee);
    if (body) follow(body, [body.outputs[node.outputs.indexOf(value)]]);
    else if (samples(node, graph)) return node.operator;
    if (seen.has(node) || (!body && MEASURES.includes(node.operator))) continue;
    seen.add(node);
    follow(graph, node.inputs);
    for (const subgraph of node.subgraphs) follow(subgraph, subgraph.outputs);
  }
  return undefined;
}

/** Whether `output` is the place of a largest or smallest element, whatever type it was cast to. */
export function isIndex({ main }: ModelGraph, output: string): boolean {
  const chain = new Set([main.producers.get(output)]);
  for (const node of chain) {
    if (node?.operator === "ArgMax" || node?.operator === "ArgMin") return true;
    if (node && CARRIERS.includes(node.operator)) chain.add(main.producers.get(node.inputs[0]));
  }
  return false;
}
