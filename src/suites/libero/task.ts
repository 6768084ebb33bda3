import type { Arena } from "./arenas.ts";
import type { ObjectType, Range } from "./object-types.ts";

export interface Instance {
  kind: "instance";
  name: string;
  typeName: string;
  type: ObjectType;
  isFixture: boolean;
}

export interface Rectangle {
  x: Range;
  y: Range;
}

/** A region of the workspace. Its rectangles count from the arena's origin. */
export interface Area {
  kind: "area";
  name: string;
  rectangles: Rectangle[];
  /** Radians; only fixtures take it. */
  yaw: Range;
}

/** A region of an instance: the site of its model that has the region's name. */
export interface SiteRegion {
  kind: "site";
  name: string;
  parent: Instance;
  joints: string[];
}

export type Referent = Instance | Area | SiteRegion;

/** An atom of `:init` or `:goal`. */
export type Fact =
  | { predicate: "on" | "in"; subject: Instance; place: Referent }
  | { predicate: "open" | "close" | "turnon" | "turnoff"; subject: Instance | SiteRegion };

export type Placement = Extract<Fact, { place: Referent }>;

/** A BDDL problem in which every name means something. */
export interface LiberoTask {
  arena: Arena;
  language: string;
  /** Movable objects, then fixtures. */
  instances: Instance[];
  regions: (Area | SiteRegion)[];
  init: Fact[];
  goal: Fact[];
}

export function labelOf(fact: Fact): string {
  return `${fact.predicate}(${fact.subject.name}${"place" in fact ? `, ${fact.place.name}` : ""})`;
}

export function ownerOf(subject: Instance | SiteRegion): Instance {
  return subject.kind === "site" ? subject.parent : subject;
}

/** By their names in the scene. */
export function jointsOf(subject: Instance | SiteRegion): string[] {
  return (subject.kind === "site" ? subject : subject.type).joints.map((joint) => `${ownerOf(subject).name}_${joint}`);
}

/** LIBERO places what is on the workspace, then on a region of an instance, then in one, then on another object. */
export function inPlacingOrder(init: readonly Fact[]): Placement[] {
  const pass = ({ predicate, place }: Placement): number =>
    place.kind === "area" ? 0 : place.kind === "instance" ? 3 : predicate === "on" ? 1 : 2;
  return init.filter((fact) => "place" in fact).sort((a, b) => pass(a) - pass(b));
}
