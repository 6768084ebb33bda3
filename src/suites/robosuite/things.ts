import type { FileSource } from "../../files/file-source.ts";
import { norm, type Vec3 } from "../../math/vector.ts";
import { descendants, element, type XmlNode } from "../../physics/model/xml.ts";
import { MODELS } from "../../robots/description/robosuite/arms.ts";
import {
  contentOf,
  elementsOf,
  isCollisionGeom,
  named,
  readPiece,
  set,
  toAttributes,
  withPrefix,
} from "../../robots/description/robosuite/piece.ts";

/** One object of a scene. Its root body is `NAME_main`. */
export interface Thing {
  name: string;
  piece: XmlNode;
  /** The geoms that count in a touch. */
  collisionGeoms: string[];
  /** Metres from its origin, as placement sees it. They need not match its shape. */
  bottom: number;
  top: number;
  radius: number;
}

export interface ThingOptions {
  isMovable: boolean;
  /** Whether the file has collision geoms alone, so that each must be seen too. */
  needsLooks: boolean;
}

function lookOf(geom: XmlNode): XmlNode {
  const look = element("geom", geom.place, { ...geom.attributes });
  set(look, { name: `${geom.attributes.name}_visual`, group: 1, contype: 0, conaffinity: 0, mass: 1e-8 });
  return look;
}

function finish(
  name: string,
  assets: XmlNode[],
  main: XmlNode,
  needsLooks: boolean,
): Pick<Thing, "name" | "piece" | "collisionGeoms"> {
  const { place } = main;
  const geoms = elementsOf(main, "geom");
  set(main, { name: "main" });
  for (const [at, { attributes }] of geoms.entries()) attributes.name ??= `g${at}`;
  if (needsLooks)
    for (const { children } of descendants(main))
      children.push(...children.filter((child) => child.name === "geom" && isCollisionGeom(child)).map(lookOf));
  const sections = [element("asset", place, {}, assets), element("worldbody", place, {}, [main])];
  const piece = withPrefix(element("mujoco", place, {}, sections), `${name}_`);
  return { name, piece, collisionGeoms: geoms.filter(isCollisionGeom).map(({ attributes }) => attributes.name) };
}

export async function readThing(files: FileSource, path: string, name: string, options: ThingOptions): Promise<Thing> {
  const source = await readPiece(files, path);
  const offset = (site: string): number[] => named(source, "site", site).attributes.pos.trim().split(/\s+/).map(Number);
  const extent = {
    bottom: offset("bottom_site")[2],
    top: offset("top_site")[2],
    radius: offset("horizontal_radius_site")[0],
  };
  const main = named(source, "body", "object");
  if (options.isMovable)
    main.children.push(element("joint", main.place, { name: "joint0", type: "free", damping: "0.0005" }));
  return { ...finish(name, contentOf(source, "asset"), main, options.needsLooks), ...extent };
}

export function boxExtent([x, y, z]: Vec3): Pick<Thing, "bottom" | "top" | "radius"> {
  return { bottom: -z, top: z, radius: norm([x, y, 0]) };
}

/** A loose box of painted wood, with the engine's default density, friction and softness. */
export function woodenBox(name: string, halfSize: Vec3, colour: "red" | "green"): Thing {
  const place = { file: name, line: 1, column: 1 };
  const assets = [
    element("texture", place, { name: "wood", type: "cube", file: `${MODELS}/textures/${colour}-wood.png` }),
    element("material", place, { name: "paint", texture: "wood", specular: "0.4", shininess: "0.1" }),
  ];
  const main = element("body", place, {}, [
    element("geom", place, toAttributes({ type: "box", size: halfSize, material: "paint" })),
    element("joint", place, { name: "joint0", type: "free" }),
  ]);
  return { ...finish(name, assets, main, true), ...boxExtent(halfSize) };
}
