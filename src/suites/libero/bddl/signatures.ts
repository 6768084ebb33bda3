import { type Fact, jointsOf, ownerOf, type Referent } from "../task.ts";

/** `:init` orders a start, and can order less than `:goal` can ask for. */
export type Section = "init" | "goal";

export interface Parameter {
  /** Completes "Expected …". */
  expected: string;
  accepts(referent: Referent, earlier: readonly Referent[]): boolean;
}

export interface Signature {
  /** As LIBERO's files write it. */
  spelling: string;
  desc: string;
  parameters: Record<Section, Parameter[]>;
}

function isMovable(referent: Referent): boolean {
  return referent.kind === "instance" && !referent.isFixture;
}

const INSTANCE: Parameter = { expected: "an object or a fixture", accepts: ({ kind }) => kind === "instance" };
const MOVABLE: Parameter = { expected: "a movable object", accepts: isMovable };
const REGION: Parameter = {
  expected: "a region, such as basket_1_contain_region",
  accepts: ({ kind }) => kind !== "instance",
};
const SITE_REGION: Parameter = {
  expected: "a region of an object or a fixture",
  accepts: ({ kind }) => kind === "site",
};
const OTHER: Parameter = {
  expected: "a region or another object",
  accepts: (referent, [subject]) => referent !== subject,
};
const SUPPORT: Parameter = {
  expected: "a region of the workspace or, under a movable object, any region or another movable object",
  accepts: (referent, [subject]) =>
    referent.kind === "area" ||
    (subject !== referent && isMovable(subject) && (referent.kind === "site" || isMovable(referent))),
};

function jointed(predicate: string, expected: string): Signature["parameters"] {
  const accepts = (referent: Referent): boolean =>
    referent.kind !== "area" && predicate in ownerOf(referent).type.states && jointsOf(referent).length > 0;
  return { init: [{ expected, accepts }], goal: [{ expected, accepts }] };
}

const OPENABLE = "a cabinet, the region of one of its drawers, or a microwave";

export const SIGNATURES: ReadonlyMap<string, Signature> = new Map(
  Object.entries({
    on: {
      spelling: "On",
      desc: "On an object: no lower than it, touching it, and within 3 cm of its centre. On a region: over it, at most 10 cm up, and touching the object that it belongs to.",
      parameters: { init: [INSTANCE, SUPPORT], goal: [INSTANCE, OTHER] },
    },
    in: {
      spelling: "In",
      desc: "The object's origin is within the region's box. It need touch nothing.",
      parameters: { init: [MOVABLE, SITE_REGION], goal: [INSTANCE, REGION] },
    },
    open: {
      spelling: "Open",
      desc: "A drawer is out by more than 14 cm, or a microwave's door by more than 1.3 rad.",
      parameters: jointed("open", OPENABLE),
    },
    close: {
      spelling: "Close",
      desc: "Every drawer, or the door, is pushed fully home.",
      parameters: jointed("close", OPENABLE),
    },
    turnon: {
      spelling: "Turnon",
      desc: "The stove's knob is turned by at least 0.5 rad.",
      parameters: jointed("turnon", "a stove"),
    },
    turnoff: {
      spelling: "Turnoff",
      desc: "The stove's knob is turned back past 0.",
      parameters: jointed("turnoff", "a stove"),
    },
  } satisfies Record<Fact["predicate"], Signature>),
);

export function describeReferent(referent: Referent): string {
  if (referent.kind === "area") return "a region of the workspace";
  if (referent.kind === "site") return `a region of ${referent.parent.name}`;
  return `${referent.isFixture ? "a fixture" : "a movable object"} of type ${referent.typeName}`;
}
