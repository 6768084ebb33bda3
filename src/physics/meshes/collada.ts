// three's ColladaLoader as a whole needs a page's DOM, prints to the console, and turns nodes with the host's sine.
// So its parts read the geometry and the materials, and the scene's nodes are walked here.
import { DOMParser, type Element, onErrorStopParsing } from "@xmldom/xmldom";
import { BufferAttribute, Matrix4, Quaternion } from "three";
import { ColladaComposer } from "three/addons/loaders/collada/ColladaComposer.js";
import {
  ColladaParser,
  getElementsByTagName as childrenNamed,
  parseFloats,
} from "three/addons/loaders/collada/ColladaParser.js";
import { decodeXml } from "../../files/xml-text.ts";
import { fromRotationVector } from "../../math/quaternion.ts";
import { norm, scale, type Vec3 } from "../../math/vector.ts";
import { refuseManyFaces, type Surface } from "./surface.ts";

/** Counted each time that one is instanced. */
const MOST_NODES = 100_000;
const DEEPEST_NODE = 200;
/** Leaving one of these out would give another shape than the file's. */
const UNREAD = ["tristrips", "trifans", "ph", "instance_controller", "skew"];

/** In metres. As in RViz and Gazebo, `up_axis` turns nothing: the file's axes are the link's. */
export function readCollada(bytes: Uint8Array): Surface[] {
  const root = parseRoot(bytes);
  const all = (name: string): Element[] => [...root.getElementsByTagName(name)];
  const unread = UNREAD.find((name) => all(name).length > 0);
  if (unread) throw new Error(`<${unread}> is not supported`);

  const parser = new ColladaParser();
  parser.library = { geometries: Object.create(null), materials: Object.create(null), effects: Object.create(null) };
  for (const geometry of all("geometry")) parser.parseGeometry(geometry);
  for (const material of all("material")) parser.parseMaterial(material);
  for (const effect of all("effect")) parser.parseEffect(effect);
  const nodes = new Map([...all("node"), ...all("visual_scene")].map((node) => [`#${node.getAttribute("id")}`, node]));

  const surfaces: Surface[] = [];
  let [visits, faces] = [0, 0];
  function visit(node: Element, above: Matrix4, depth: number): void {
    if (++visits > MOST_NODES || depth > DEEPEST_NODE) throw new Error("its nodes form a loop, or are too many");
    const pose = above.clone();
    for (const child of node.childNodes) applyTransform(pose, child as Element);
    for (const instance of childrenNamed(node, "instance_geometry"))
      for (const surface of surfacesOf(parser, instance, pose)) {
        faces += surface.corners.length / 9;
        refuseManyFaces(faces);
        surfaces.push(surface);
      }
    for (const child of childrenNamed(node, "node")) visit(child, pose, depth + 1);
    for (const instance of childrenNamed(node, "instance_node")) visit(target(instance), pose, depth + 1);
  }
  function target(instance: Element): Element {
    const node = nodes.get(instance.getAttribute("url") ?? "");
    if (!node) throw new Error(`it has no node ${instance.getAttribute("url")}`);
    return node;
  }

  const [unit] = childrenNamed(root, "asset").flatMap((asset) => childrenNamed(asset, "unit"));
  const metres = Number(unit?.getAttribute("meter") ?? 1);
  const [chosen] = all("instance_visual_scene");
  const scene = chosen ? target(chosen) : all("visual_scene")[0];
  if (scene) visit(scene, new Matrix4().makeScale(metres, metres, metres), 0);
  return surfaces;
}

function parseRoot(bytes: Uint8Array): Element {
  const parser = new DOMParser({ locator: false, onError: onErrorStopParsing });
  try {
    return parser.parseFromString(decodeXml(bytes).trimStart(), "text/xml").documentElement as Element;
  } catch {
    throw new Error("it is not well-formed XML");
  }
}

function applyTransform(pose: Matrix4, transform: Element): void {
  const { nodeName } = transform;
  if (!["matrix", "translate", "scale", "rotate"].includes(nodeName)) return;
  const numbers = parseFloats(transform.textContent ?? "");
  const vector = numbers.slice(0, 3) as Vec3;
  const step = new Matrix4();
  if (nodeName === "matrix") step.fromArray(numbers).transpose();
  else if (nodeName === "translate") step.makeTranslation(...vector);
  else if (nodeName === "scale") step.makeScale(...vector);
  else {
    const [w, x, y, z] = fromRotationVector(scale(vector, (numbers[3] * Math.PI) / 180 / (norm(vector) || 1)));
    step.makeRotationFromQuaternion(new Quaternion(x, y, z, w));
  }
  pose.multiply(step);
}

function surfacesOf(parser: ColladaParser, instance: Element, pose: Matrix4): Surface[] {
  const { library } = parser;
  const { id, materials } = parser.parseNodeInstance(instance);
  const geometry = library.geometries[id];
  if (!geometry) throw new Error(`it has no mesh #${id}`);
  const vertices = { POSITION: geometry.vertices.POSITION };

  return geometry.primitives
    .filter(({ type, p }) => !type.startsWith("line") && p?.length)
    .map((primitive) => {
      const primitives = [{ ...primitive, inputs: { VERTEX: primitive.inputs.VERTEX } }];
      const built = new ColladaComposer(library).buildGeometry({ ...geometry, vertices, primitives })[primitive.type];
      const positions = built.data.getAttribute("position") ?? new BufferAttribute(new Float32Array(), 3);
      const corners = positions.applyMatrix4(pose).array as Float32Array;
      if (pose.determinant() < 0) turnInsideOut(corners);
      const effect = library.effects[library.materials[materials[primitive.material ?? ""] ?? ""]?.url ?? ""];
      const colour = effect?.profile?.technique?.parameters?.diffuse?.color?.slice(0, 3);
      return { corners, rgba: colour?.length === 3 && colour.every(Number.isFinite) ? [...colour, 1] : undefined };
    });
}

/** A mirror reverses the order of each triangle's corners. */
function turnInsideOut(corners: Float32Array): void {
  for (let start = 0; start < corners.length; start += 9)
    for (let at = start; at < start + 3; at++) [corners[at], corners[at + 3]] = [corners[at + 3], corners[at]];
}
