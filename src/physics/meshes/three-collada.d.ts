// The two halves of three's ColladaLoader, which `@types/three` leaves out, as far as they are used.
declare module "three/addons/loaders/collada/ColladaParser.js" {
  import type { Element } from "@xmldom/xmldom";

  export interface GeometryData {
    sources: Record<string, unknown>;
    vertices: Record<string, string>;
    primitives: { type: string; material: string | null; inputs: Record<string, unknown>; p?: number[] }[];
  }

  export interface Library {
    geometries: Record<string, GeometryData | undefined>;
    materials: Record<string, { url: string } | undefined>;
    effects: Record<
      string,
      { profile?: { technique?: { parameters?: { diffuse?: { color?: number[] } } } } } | undefined
    >;
  }

  export class ColladaParser {
    library: Library;
    parseGeometry(geometry: Element): void;
    parseMaterial(material: Element): void;
    parseEffect(effect: Element): void;
    parseNodeInstance(instance: Element): { id: string; materials: Record<string, string | undefined> };
  }

  /** Among the children only. */
  export function getElementsByTagName(parent: Element, name: string): Element[];
  export function parseFloats(text: string): number[];
}

declare module "three/addons/loaders/collada/ColladaComposer.js" {
  import type { BufferGeometry } from "three";
  import type { GeometryData, Library } from "three/addons/loaders/collada/ColladaParser.js";

  export class ColladaComposer {
    constructor(library: Library);
    /** By the type of primitive. */
    buildGeometry(data: GeometryData): Record<string, { data: BufferGeometry }>;
  }
}
