import { type Fact, inPlacingOrder, type LiberoTask, ownerOf, type Referent } from "../task.ts";
import { type Atom, type BddlProblem, blameUnknown } from "./problem.ts";
import type { Scope } from "./scope.ts";
import { describeReferent, type Section, SIGNATURES } from "./signatures.ts";
import type { Blame, Word } from "./syntax.ts";

const MOST_ATOMS = 256;

function lookUp({ arena, referents, broken }: Scope, word: Word, blame: Blame): Referent | undefined {
  const referent = referents.get(word.text);
  if (referent || broken.has(word.text)) return referent;
  const names = [...referents.keys()];
  const suggestion = names.find((name) => referents.get(name)?.kind !== "instance" && name.endsWith(`_${word.text}`));
  if (word.text === arena?.workspace.name)
    blame(word, "bad-value", `${word.text} is the whole workspace. Name one of its regions.`);
  else if (suggestion)
    blame(word, "unknown-region", `A region goes by its target's name and its own. Did you mean "${suggestion}"?`, {
      suggestion,
    });
  else if (word.text.includes("region") || word.text.startsWith(`${arena?.workspace.name}_`))
    blameUnknown(blame, "unknown-region", "region", word, names);
  else blameUnknown(blame, "unknown-name", "object or region", word, names);
  return undefined;
}

function bindAtom(scope: Scope, atom: Atom, section: Section, blame: Blame): Fact | undefined {
  const { predicate, args } = atom;
  const signature = SIGNATURES.get(predicate.text);
  const parameters = signature?.parameters[section] ?? [];
  if (!signature || args.length !== parameters.length) {
    const spellings = [...SIGNATURES.values()].map(({ spelling }) => spelling);
    if (!signature) blameUnknown(blame, "unknown-predicate", "predicate", predicate, spellings);
    else
      blame(
        atom,
        "bad-value",
        `${signature.spelling} takes ${parameters.map(({ expected }) => expected).join(", then ")}.`,
      );
    return undefined;
  }
  const referents = args.map((word) => lookUp(scope, word, blame));
  if (!referents.every((referent) => referent !== undefined)) return undefined;
  const misfit = parameters.findIndex(({ accepts }, at) => !accepts(referents[at], referents.slice(0, at)));
  const [subject, place] = referents;
  if (misfit < 0) return { predicate: predicate.text, subject, ...(place && { place }) } as Fact;
  const found = `${args[misfit].text} is ${describeReferent(referents[misfit])}`;
  blame(args[misfit], "bad-value", `Expected ${parameters[misfit].expected}, but ${found}.`);
  return undefined;
}

/** Each instance is placed once, and after what it stands on. */
function checkPlacing(problem: BddlProblem, scope: Scope, init: Fact[], blame: Blame): void {
  const placed = new Set<string>();
  const ordered = new Set(init.filter((fact) => "place" in fact).map(({ subject }) => subject.name));
  for (const fact of inPlacingOrder(init)) {
    const { subject, place } = fact;
    const [subjectWord, placeWord] = problem.init[init.indexOf(fact)].args;
    const support = place.kind === "area" ? undefined : ownerOf(place).name;
    if (placed.has(subject.name)) blame(subjectWord, "bad-start", `${subject.name} is placed twice.`);
    else if (support !== undefined && ordered.has(support) && !placed.has(support)) {
      const order = "on the workspace, on a region of an object, in one, and last on an object";
      blame(
        placeWord,
        "bad-start",
        `${support} is not placed yet. LIBERO goes through :init four times, for what is ${order}.`,
      );
    }
    placed.add(subject.name);
  }
  for (const { name } of [...problem.objects, ...problem.fixtures])
    if (scope.referents.has(name.text) && !placed.has(name.text))
      blame(name, "bad-start", `Nothing in :init places ${name.text}. Add (On ${name.text} REGION).`);
}

/** Goals on the workspace that LIBERO accepts, but does not test as they read. */
function checkGoal({ goal: atoms }: BddlProblem, { arena }: Scope, goal: Fact[], warn: Blame): void {
  for (const [at, fact] of goal.entries()) {
    if (!("place" in fact) || fact.place.kind !== "area") continue;
    const { predicate, args } = atoms[at];
    if (fact.predicate === "in" && arena?.workspace.type !== "floor") {
      const message = "A table's region is a thin box that is sunk into it, so most objects are never In it. Use On.";
      warn(predicate, "sunk-region", message, { suggestion: "On" });
    }
    if (fact.place.rectangles.length > 1)
      warn(args[1], "ignored", `A goal tests only the first rectangle of ${fact.place.name}.`);
  }
}

/** The task means something only where nothing was blamed as an error. */
export function bindTask(problem: BddlProblem, scope: Scope, blame: Blame): LiberoTask | undefined {
  const surplus = problem.init[MOST_ATOMS] ?? problem.goal[MOST_ATOMS] ?? problem.ofInterest[MOST_ATOMS];
  if (surplus) {
    blame(surplus, "too-large", `The limit is ${MOST_ATOMS} entries in a section.`);
    return undefined;
  }
  const warn: Blame = (where, code, message, more) => blame(where, code, message, { ...more, severity: "warning" });
  for (const word of problem.ofInterest) if (word.text !== scope.arena?.workspace.name) lookUp(scope, word, warn);
  const [init, goal] = (["init", "goal"] as const).map((section) =>
    problem[section].flatMap((atom) => bindAtom(scope, atom, section, blame) ?? []),
  );
  if (init.length === problem.init.length) checkPlacing(problem, scope, init, blame);
  if (goal.length === problem.goal.length) checkGoal(problem, scope, goal, warn);
  const goalSection = problem.sections.get(":goal");
  if (goalSection && problem.goal.length === 0) blame(goalSection.items[0], "bad-value", "The goal has no atom.");

  const referents = [...scope.referents.values()];
  const instances = referents.filter((referent) => referent.kind === "instance");
  const regions = referents.filter((referent) => referent.kind !== "instance");
  return scope.arena && { arena: scope.arena, language: problem.language, instances, regions, init, goal };
}
