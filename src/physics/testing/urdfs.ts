import type { Physics } from "../physics.ts";

export const inertial = (mass: number, [ixx, iyy, izz, ixy = 0, ixz = 0, iyz = 0]: number[]) =>
  `<inertial><mass value="${mass}"/><inertia ixx="${ixx}" iyy="${iyy}" izz="${izz}" ixy="${ixy}" ixz="${ixz}" iyz="${iyz}"/></inertial>`;
export const MASS = inertial(1, [1, 1, 1]);
export const box = (x = 0) => `<collision><origin xyz="${x} 0 0"/><geometry><box size="1 1 1"/></geometry></collision>`;
export const mesh = (role: string, file: string) =>
  `<${role}><geometry><mesh filename="${file}"/></geometry></${role}>`;
export const link = (name: string, shapes = "", mass = MASS) => `<link name="${name}">${mass}${shapes}</link>`;
/** It has its child's name. */
export const joint = (type: string, parent: string, child: string, rest = "") =>
  `<joint name="${child}" type="${type}"><parent link="${parent}"/><child link="${child}"/>${rest}</joint>`;
/** Each part is on a line of its own, from 1. */
export const urdf = (...parts: string[]) => `<robot name="r">${parts.join("\n")}</robot>`;

export const warningsOf = ({ notes }: Physics) => notes.warnings.map(({ code, place }) => [code, place.line]);

export function touchingBodies(physics: Physics) {
  const { index, contacts } = physics;
  physics.forward();
  const pairs = Array.from({ length: contacts.count }, (_, id) =>
    ([0, 1] as const).map((side) => index.bodies[index.geoms[contacts.geom(id, side)].body].name).join(),
  );
  return [...new Set(pairs)].sort();
}

/** A Collada file whose geometry `#g` is a tetrahedron with edges of 1 along the axes, half red and half blue. */
export const collada = (
  nodes = '<node><instance_geometry url="#g"/></node>',
  asset = "",
  library = "",
) => `<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>${asset}</asset>
  <library_effects>${Object.entries({ red: "1 0 0 1", blue: "0 0 1 1" })
    .map(
      ([name, rgba]) =>
        `<effect id="${name}-fx"><profile_COMMON><technique sid="t"><phong><diffuse><color>${rgba}</color></diffuse></phong></technique></profile_COMMON></effect>`,
    )
    .join("")}</library_effects>
  <library_materials>${["red", "blue"].map((name) => `<material id="${name}"><instance_effect url="#${name}-fx"/></material>`).join("")}</library_materials>
  <library_geometries><geometry id="g"><mesh>
    <source id="s"><float_array count="12">0 0 0 1 0 0 0 1 0 0 0 1</float_array><technique_common><accessor count="4" stride="3"/></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
    <triangles material="one" count="3"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2</p></triangles>
    <polylist material="two" count="1"><input semantic="VERTEX" source="#v" offset="0"/><vcount>3</vcount><p>1 2 3</p></polylist>
  </mesh></geometry></library_geometries>
  <library_nodes>${library}</library_nodes>
  <library_visual_scenes><visual_scene id="scene">${nodes}</visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>`;
