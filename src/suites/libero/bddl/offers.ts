import type { Completion } from "../../../spec/service/complete.ts";
import { ARENAS } from "../arenas.ts";
import { OBJECT_TYPES } from "../object-types.ts";
import type { Referent } from "../task.ts";
import type { BddlDocument } from "./document.ts";
import { REGION_KEYS } from "./problem.ts";
import { describeReferent, type Section, SIGNATURES } from "./signatures.ts";
import { STARTER_PROBLEM } from "./starter.ts";
import { type Form, headOf, isWord, type List, SECTIONS } from "./syntax.ts";

/** Without a `snippet`, it inserts its label. */
export type Offer = Omit<Completion, "range" | "snippet"> & { snippet?: string };

const KEYWORDS: Record<string, { documentation: string; rest?: string }> = {
  ":domain": { documentation: "Always `robosuite`.", rest: "robosuite" },
  ":language": { documentation: "The instruction that a policy is given." },
  ":regions": { documentation: "Named places. An atom calls one `TARGET_NAME`." },
  ":fixtures": { documentation: "What never moves, as `name - type`. The workspace is one." },
  ":objects": { documentation: "What the robot can move, as `name - type`." },
  ":obj_of_interest": { documentation: "What the task is about. It has no effect on an episode." },
  ":init": { documentation: "Orders for the start: where each thing is put, and what is open or on." },
  ":goal": { documentation: "The atoms that must all hold.", rest: "(And $0)" },
  ":target": { documentation: "The workspace, or the object or fixture that has a site of the region's name." },
  ":ranges": {
    documentation:
      "Rectangles `(xmin ymin xmax ymax)`, in metres from the middle of the workspace. A goal uses only the first.",
    rest: "((-0.05 -0.05 0.05 0.05))",
  },
  ":yaw_rotation": {
    documentation: "The least and most turn, in radians, of a fixture that is put here.",
    rest: "((0 0))",
  },
  ":rgba": { documentation: "A colour. It has no effect on an episode.", rest: "(0 0 1 0)" },
  ":extra": { documentation: "Accepted, and without effect." },
};

/** The keywords that `parent` lacks; `own` is the list that is being typed. */
function keywords(all: readonly string[], parent: List, own: List): Offer[] {
  const taken = parent.items.filter((item) => item !== own).map((item) => headOf(item)?.text);
  return all
    .filter((label) => !taken.includes(label))
    .map((label) => {
      const { documentation, rest = "" } = KEYWORDS[label];
      return { label, kind: "key", documentation, snippet: own.items.length > 1 ? label : `${label} ${rest}` };
    });
}

function names(referents: readonly Referent[]): Offer[] {
  return referents.map((referent) => ({ label: referent.name, kind: "name", detail: describeReferent(referent) }));
}

function referentsOf({ scope }: BddlDocument): Referent[] {
  return [...(scope?.referents.values() ?? [])];
}

function types({ scope }: BddlDocument, section: string): Offer[] {
  const objects = [...OBJECT_TYPES].map(([label, { regions }]): Offer => {
    const sites = Object.keys(regions).join(", ");
    return { label, kind: "value", detail: sites ? `has the regions ${sites}` : undefined };
  });
  const workspace = section === ":fixtures" && scope?.arena?.workspace.type;
  return workspace ? [{ label: workspace, kind: "value", detail: "the workspace" }, ...objects] : objects;
}

function inAtom(document: BddlDocument, section: Section, atom: List, before: readonly Form[]): Offer[] {
  if (before.length === 0) {
    const predicates = [...SIGNATURES.values()].map(
      ({ spelling, desc }): Offer => ({ label: spelling, kind: "predicate", documentation: desc }),
    );
    return section === "goal"
      ? [...predicates, { label: "And", kind: "predicate", documentation: "Each atom holds." }]
      : predicates;
  }
  const parameter = SIGNATURES.get(headOf(atom)?.text ?? "")?.parameters[section][before.length - 1];
  const earlier = before.slice(1).map((form) => (isWord(form) ? document.scope?.referents.get(form.text) : undefined));
  if (!parameter || !earlier.every((referent) => referent !== undefined)) return [];
  return names(referentsOf(document).filter((referent) => parameter.accepts(referent, earlier)));
}

/** `lists` begins with the region. */
function inRegion(document: BddlDocument, [region, entry, deeper]: readonly List[], before: readonly Form[]): Offer[] {
  const instances = referentsOf(document).filter((referent) => referent.kind === "instance");
  if (deeper) return [];
  if (!entry) {
    const sites = instances.flatMap(({ name, type }) => Object.keys(type.regions).map((site) => [site, name]));
    return (before.length > 0 ? [] : sites).map(([label, name]) => ({
      label,
      kind: "name",
      detail: `a region of ${name}`,
      snippet: region.items.length > 1 ? label : `${label} (:target ${name})`,
    }));
  }
  if (before.length === 0) return keywords(REGION_KEYS, region, entry);
  if (headOf(entry)?.text !== ":target") return [];
  const workspace = document.scope?.arena?.workspace.name;
  return [
    ...(workspace ? [{ label: workspace, kind: "name", detail: "the workspace" } as const] : []),
    ...names(instances),
  ];
}

/** What may come next in the innermost of `lists`, which has the items `before` so far. */
export function offersAt(document: BddlDocument, lists: readonly List[], before: readonly Form[]): Offer[] {
  const [root, section, ...inner] = lists;
  if (!root)
    return before.length > 0
      ? []
      : [{ label: "define", kind: "key", detail: "a whole task", snippet: STARTER_PROBLEM }];
  if (!section) return [];
  if (inner.length === 0 && before.length === 0) return keywords(SECTIONS, root, section);
  const key = headOf(section)?.text ?? "";
  const last = before.at(-1);
  if (key === "problem") return [...ARENAS.keys()].map((label) => ({ label, kind: "value" }));
  if (key === ":objects" || key === ":fixtures") return isWord(last) && last.text === "-" ? types(document, key) : [];
  if (key === ":obj_of_interest") return names(referentsOf(document));
  if (inner.length === 0) return [];
  if (key === ":regions") return inRegion(document, inner, before);
  return key === ":init" || key === ":goal"
    ? inAtom(document, key.slice(1) as Section, inner[inner.length - 1], before)
    : [];
}
