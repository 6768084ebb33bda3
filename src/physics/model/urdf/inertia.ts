import { norm, type Vec3 } from "../../../math/vector.ts";
import { warnAt } from "../notes.ts";
import { childrenNamed, element, errorAt, type Place, type XmlNode } from "../xml.ts";
import { attributesOf, compilerOf, jointsAbove, movingJointAbove } from "./tree.ts";

const MOMENTS = ["ixx", "iyy", "izz"];
const PRODUCTS = ["iyz", "ixz", "ixy"];
/** The engine's bounds: on the mass of what moves, and on a principal moment. */
const LEAST_MASS = 1e-15;
const LEAST_MOMENT = 1e-14;
/** Kilograms, for a link that moves and has none. */
const TOKEN_MASS = 0.001;
/** The moment of a ball of 1 cm radius, for each kilogram. */
const TOKEN_GYRATION = 4e-5;
/** Keeps a repaired inertia clear of the engine's bound, whose own eigenvalues are rounded. Of the largest moment. */
const MARGIN = 1e-6;

/** Changes only the masses and inertias that the engine would refuse or make up. */
export function repairInertias(robot: XmlNode): void {
  const compiler = compilerOf(robot);
  const joints = jointsAbove(robot);
  const links = childrenNamed(robot, "link");
  const bounds = { mass: Number(compiler.boundmass ?? 0), moment: Number(compiler.boundinertia ?? 0) };
  /** The joints that have something to move. */
  const laden = new Set<XmlNode | undefined>();
  /** The moving links that the engine would weigh by their shapes, though URDF means no mass, with their joints. */
  const unweighed = new Map<XmlNode, XmlNode>();

  for (const link of links) {
    const joint = movingJointAbove(joints, link.attributes.name);
    const [inertial] = childrenNamed(link, "inertial");
    const isSolid = childrenNamed(link, "collision").length > 0;
    if (inertial) repairInertial(link, inertial, bounds.moment, compiler.balanceinertia === "true");
    const isInferred =
      isSolid && (inertial ? compiler.inertiafromgeom === "true" : compiler.inertiafromgeom !== "false");
    const [mass, moment] = inertial ? [massOf(inertial), principalMoments(inertial)[0]] : [0, 0];
    const hasOwn = Math.max(mass, bounds.mass) >= LEAST_MASS && Math.max(moment, bounds.moment) > 0;
    if (joint && isInferred && !compiler.inertiafromgeom) unweighed.set(link, joint);
    else if (hasOwn || isInferred) laden.add(joint);
  }

  for (const [link, joint] of unweighed) {
    if (laden.has(joint)) {
      link.children.push(inertialOf(link.place, 0, 0));
      link.isRevised = true;
      warn(link, "has no <inertial>, so it adds no mass to the links that it is fixed to. If it has any, state it.");
    } else warn(link, "has no <inertial>, so it weighs as much as its collision shapes full of water. State its mass.");
  }
  for (const joint of unweighed.values()) laden.add(joint);

  for (const link of links) {
    const joint = joints.get(link.attributes.name);
    if (joint && joint.attributes.type !== "fixed" && !laden.has(joint)) giveTokenMass(link);
  }
}

function warn(link: XmlNode, message: string): void {
  warnAt(link, "link-inertia", `The link "${link.attributes.name}" ${message}`);
}

function massOf(inertial: XmlNode): number {
  return Number(attributesOf(inertial, "mass").value ?? 0);
}

function repairInertial(link: XmlNode, inertial: XmlNode, leastMoment: number, isBalanced: boolean): void {
  const { name } = link.attributes;
  if (childrenNamed(inertial, "mass").length === 0) inertial.children.push(element("mass", link.place, { value: "0" }));
  if (childrenNamed(inertial, "inertia").length === 0) inertial.children.push(element("inertia", link.place));
  const [{ attributes: inertia }] = childrenNamed(inertial, "inertia");
  for (const key of [...MOMENTS, ...PRODUCTS]) inertia[key] ??= "0";
  const numbers = [...MOMENTS, ...PRODUCTS].map((key) => Number(inertia[key]));
  if (massOf(inertial) < 0 || ![massOf(inertial), ...numbers].every(Number.isFinite))
    throw errorAt(
      "compile-error",
      inertial.place,
      `The link "${name}" has a negative mass, or a mass or inertia that is no number. Write them as in 0.25 or 1e-3.`,
    );
  if (numbers.every((number) => number === 0)) return;

  const moments = principalMoments(inertial);
  const [least, middle, most] = moments.map((moment) => Math.max(moment, leastMoment));
  // With a bound of the file's own, the engine takes a moment of 0, give or take rounding.
  const lowest = leastMoment >= LEAST_MOMENT ? -LEAST_MOMENT * Math.max(moments[2], 1) : LEAST_MOMENT;
  if (moments[0] >= lowest && (isBalanced || least + middle >= most)) return;
  // The same amount about every axis leaves the principal axes where they are.
  const lack = Math.max(moments[2] - moments[1] - moments[0], 0);
  const added = lack + Math.max(MARGIN * Math.max(-moments[0], moments[2]), 100 * LEAST_MOMENT);
  for (const key of MOMENTS) inertia[key] = `${Number(inertia[key]) + added}`;
  warn(
    link,
    `has an inertia that no body can have: its principal moments are ${moments.map(rounded).join(", ")}, but each must ` +
      `be above 0 and at most the sum of the others. ${rounded(added)} kg·m² is added to each. Export it again from CAD.`,
  );
}

function inertialOf(place: Place, mass: number, moment: number): XmlNode {
  const inertia = [...MOMENTS.map((key) => [key, `${moment}`]), ...PRODUCTS.map((key) => [key, "0"])];
  return element("inertial", place, {}, [
    element("mass", place, { value: `${mass}` }),
    element("inertia", place, Object.fromEntries(inertia)),
  ]);
}

function giveTokenMass(link: XmlNode): void {
  const [written] = childrenNamed(link, "inertial");
  const hasMass = written !== undefined && massOf(written) >= LEAST_MASS;
  const mass = hasMass ? massOf(written) : TOKEN_MASS;
  const inertial = inertialOf(link.place, mass, Math.max(mass, TOKEN_MASS) * TOKEN_GYRATION);
  if (written) inertial.children.push(...childrenNamed(written, "origin"));
  link.children = [inertial, ...link.children.filter((child) => child !== written)];
  const repair = hasMass ? "no inertia, so it gets that of a ball of 1 cm radius" : "no mass, so it gets 1 g";
  warn(link, `moves but has ${repair}. State its own in <inertial>.`);
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** Rising, by Jacobi's rotations, which leave a diagonal inertia exactly as it is. */
function principalMoments(inertial: XmlNode): number[] {
  const inertia = attributesOf(inertial, "inertia");
  const moments = MOMENTS.map((key) => Number(inertia[key] ?? 0));
  /** Each couples the two axes other than its own. */
  const products = PRODUCTS.map((key) => Number(inertia[key] ?? 0)) as Vec3;
  for (let turn = 0; turn < 30 && norm(products) > 0; turn++) {
    const [p, q, r] = [turn % 3, (turn + 1) % 3, (turn + 2) % 3];
    if (products[r] === 0) continue;
    const ratio = (moments[q] - moments[p]) / (2 * products[r]);
    const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(ratio * ratio + 1));
    const cosine = 1 / Math.sqrt(tangent * tangent + 1);
    moments[p] -= tangent * products[r];
    moments[q] += tangent * products[r];
    [products[q], products[p], products[r]] = [
      cosine * (products[q] - tangent * products[p]),
      cosine * (products[p] + tangent * products[q]),
      0,
    ];
  }
  return moments.sort((a, b) => a - b);
}
