import { BenchwrightError } from "../../core/error.ts";
import { decodeText } from "../../files/file-source.ts";
import {
  ATTRIBUTE,
  externalPlace,
  FUNCTION,
  fields,
  GRAPH,
  MODEL,
  NODE,
  SPARSE_TENSOR,
  TENSOR,
  text,
  texts,
  VALUE_NAME,
} from "./proto.ts";

export interface GraphNode {
  operator: string;
  /** The key in `functions` of what it would call. */
  callee: string;
  inputs: string[];
  outputs: string[];
  /** The branches of an `If`, or the body of a `Loop` or `Scan`. */
  subgraphs: Graph[];
}

export interface Graph {
  /** A subgraph also sees the values of the graph around it. */
  outer?: Graph;
  outputs: string[];
  /** By the name of each value that a node makes. */
  producers: Map<string, GraphNode>;
  /** Whether each constant is all zeros. */
  isZero: Map<string, boolean>;
}

export interface ModelGraph {
  main: Graph;
  functions: Map<string, Graph>;
  /** Each file of external weights, as the model names it, with the least size that it can have. */
  weightFiles: Map<string, number>;
  /** Whether a subgraph has some of them. */
  hasNestedWeights: boolean;
}

const MOST_NODES = 1_000_000;

function isAllZeros(tensor: Uint8Array): boolean {
  const values = [...fields(tensor, TENSOR.raw, TENSOR.floats, TENSOR.int32s, TENSOR.doubles)];
  return values.length > 0 && values.every((bytes) => bytes.every((byte) => byte === 0));
}

class GraphReader {
  readonly weightFiles = new Map<string, number>();
  hasNestedWeights = false;
  #nodes = 0;

  graph(message: Uint8Array, outer?: Graph): Graph {
    const outputs = Array.from(fields(message, GRAPH.output), (value) => text(value, VALUE_NAME));
    const graph: Graph = { outer, outputs, producers: new Map(), isZero: new Map() };
    for (const tensor of fields(message, GRAPH.initializer)) {
      this.#noteWeights(tensor);
      if (outer && externalPlace(tensor)) this.hasNestedWeights = true;
      graph.isZero.set(text(tensor, TENSOR.name), isAllZeros(tensor));
    }
    for (const sparse of fields(message, GRAPH.sparseInitializer)) this.#noteSparseWeights(sparse);
    for (const node of fields(message, GRAPH.node)) this.#addNode(node, graph);
    return graph;
  }

  function(message: Uint8Array): [callee: string, body: Graph] {
    const graph: Graph = { outputs: texts(message, FUNCTION.output), producers: new Map(), isZero: new Map() };
    for (const attribute of fields(message, FUNCTION.attributeDefault)) this.#attribute(attribute, graph);
    for (const node of fields(message, FUNCTION.node)) this.#addNode(node, graph);
    return [[FUNCTION.domain, FUNCTION.name, FUNCTION.overload].map((key) => text(message, key)).join(":"), graph];
  }

  #addNode(message: Uint8Array, graph: Graph): void {
    if (++this.#nodes > MOST_NODES) throw new RangeError(`it has over ${MOST_NODES} nodes`);
    const attributes = [...fields(message, NODE.attribute)];
    const node: GraphNode = {
      operator: text(message, NODE.operator),
      callee: [NODE.domain, NODE.operator, NODE.overload].map((key) => text(message, key)).join(":"),
      inputs: texts(message, NODE.input),
      outputs: texts(message, NODE.output),
      subgraphs: attributes.flatMap((attribute) => this.#attribute(attribute, graph)),
    };
    // An optional value that is left out has an empty name.
    for (const output of node.outputs) if (output !== "") graph.producers.set(output, node);
    if (node.operator !== "Constant") return;
    for (const attribute of attributes)
      for (const tensor of fields(attribute, ATTRIBUTE.tensor)) graph.isZero.set(node.outputs[0], isAllZeros(tensor));
  }

  /** Gives its subgraphs. */
  #attribute(message: Uint8Array, outer: Graph): Graph[] {
    for (const tensor of fields(message, ATTRIBUTE.tensor, ATTRIBUTE.tensors)) this.#noteWeights(tensor);
    for (const sparse of fields(message, ATTRIBUTE.sparseTensor, ATTRIBUTE.sparseTensors))
      this.#noteSparseWeights(sparse);
    return Array.from(fields(message, ATTRIBUTE.graph, ATTRIBUTE.graphs), (graph) => this.graph(graph, outer));
  }

  #noteSparseWeights(sparse: Uint8Array): void {
    for (const tensor of fields(sparse, SPARSE_TENSOR.values, SPARSE_TENSOR.indices)) this.#noteWeights(tensor);
  }

  #noteWeights(tensor: Uint8Array): void {
    const place = externalPlace(tensor);
    if (!place) return;
    const { location, offset, length = 0 } = place;
    this.weightFiles.set(location, Math.max(offset + length, this.weightFiles.get(location) ?? 0));
  }
}

export function isLfsPointer(bytes: Uint8Array): boolean {
  return decodeText(bytes.subarray(0, 100)).startsWith("version https://git-lfs");
}

function unreadable(name: string, bytes: Uint8Array): BenchwrightError {
  const problem = isLfsPointer(bytes)
    ? 'It is a Git LFS pointer, not the model. Run "git lfs pull".'
    : decodeText(bytes.subarray(0, 2)) === "PK"
      ? "It is a zip, such as a PyTorch checkpoint, and not an ONNX model. Export it with torch.onnx.export."
      : `It cannot be read as an ONNX model: it is cut short, of another format, or has over ${MOST_NODES} nodes. Copy or export it again.`;
  return new BenchwrightError("bad-policy", `${name}: ${problem}`);
}

export function readGraph(name: string, bytes: Uint8Array): ModelGraph {
  const reader = new GraphReader();
  try {
    const [main, ...others] = Array.from(fields(bytes, MODEL.graph), (graph) => reader.graph(graph));
    const functions = new Map(Array.from(fields(bytes, MODEL.functions), (body) => reader.function(body)));
    const { weightFiles, hasNestedWeights } = reader;
    if (main && others.length === 0) return { main, functions, weightFiles, hasNestedWeights };
  } catch {
    // The decoder's own words, such as "illegal tag", would tell the user nothing.
  }
  throw unreadable(name, bytes);
}
