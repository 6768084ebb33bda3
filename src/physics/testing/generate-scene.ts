import { textFiles } from "../../files/file-source.ts";
import { createRng } from "../../math/rng.ts";
import { TETRAHEDRON } from "./scenes.ts";

const MESH_PLACES = ["", "a/", "b/", "sub/", "sub/a/", "sub/b/"];

/** A small `scene.xml` with its files, of the things that a loader could get wrong. MuJoCo refuses some. */
export function generateScene(seed: number) {
  const rng = createRng(BigInt(seed));
  const pick = <Item>(...items: Item[]) => items[rng.integer(items.length)];
  const maybe = (chance: number, text: string) => (rng.random() < chance ? text : "");
  const real = (low: number, high: number) => rng.uniform(low, high).toFixed(3);
  const vector = (reach: number) => [0, 1, 2].map(() => real(-reach, reach)).join(" ");
  let count = 0;

  function geom(isSolid: boolean) {
    const shape = pick(
      `size="${real(0.03, 0.08)}"`,
      `type="box" size=".05 .03 ${real(0.02, 0.06)}"`,
      `type="mesh" mesh="m"`,
    );
    const unseen = isSolid ? "" : pick(`class="seen"`, `contype="0" conaffinity="0" material="paint"`);
    const extras = [
      maybe(0.4, `name="g${count++}"`),
      maybe(0.15, `mass="${real(0.1, 2)}"`),
      maybe(0.02, `fluidshape="ellipsoid"`),
    ];
    return `<geom ${shape} pos="${vector(0.08)}" euler="${vector(1)}" ${unseen} ${extras.join(" ")}/>`;
  }

  function link(depth: number): string {
    const joint = maybe(
      0.6,
      `<joint type="${pick("hinge", "slide", "ball")}" axis="${vector(1)}" damping=".1" armature=".05"/>`,
    );
    const inertial = maybe(0.2, `<inertial pos="0 0 0" mass="1" diaginertia=".01 .01 .01"/>`);
    const inside = joint + inertial + geom(true) + maybe(0.7, geom(false)) + (depth > 0 ? link(depth - 1) : "");
    return `<body pos="${vector(0.2)}" ${maybe(0.5, `name="link${count++}"`)}>${inside}</body>`;
  }

  const folders = () => maybe(0.5, `${pick("meshdir", "assetdir")}="${pick("a", "b")}"`);
  const assets = `<asset><mesh name="m" file="m.obj"/><texture name="t" type="2d" builtin="flat" width="4" height="4"/>
    <material name="paint" texture="t"/></asset><default><default class="seen"><geom contype="0" conaffinity="0" group="2"/></default></default>`;
  const compiler = [
    maybe(0.25, `fusestatic="true"`),
    maybe(0.1, `inertiafromgeom="true"`),
    maybe(0.1, `discardvisual="true"`),
    maybe(0.15, `settotalmass="7"`),
    maybe(0.15, `boundmass=".5" boundinertia=".002"`),
    maybe(0.15, `inertiagrouprange="0 1"`),
    maybe(0.15, `alignfree="true"`),
    maybe(0.1, `strippath="true"`),
    maybe(0.5, `angle="radian"`),
  ];
  const sensors = [
    `<framepos objtype="geom" objname="mark"/><subtreecom body="free"/><accelerometer site="eye"/>`,
    maybe(
      0.3,
      `<${pick("distance", "normal", "fromto")} ${pick(`body1="free"`, `geom1="ball"`)} ${pick(`body2="zone"`, `geom2="mark"`)} cutoff="5"/>`,
    ),
    maybe(0.15, `<rangefinder site="eye"/>`),
    maybe(0.3, `<contact body1="free" data="found force" num="2"/><touch site="eye"/>`),
  ];
  const isIncluded = rng.random() < 0.5;
  const guest = maybe(
    0.5,
    `<frame pos="-1 0 .3"><attach model="guest" ${maybe(0.5, `body="guest"`)} prefix="${pick("", "x/")}"/></frame>`,
  );
  const copies = `<replicate count="2" offset="0 .4 0"><body pos="0 1 .1"><freejoint/>${geom(true)}${geom(false)}</body></replicate>`;
  const scene = `<mujoco><compiler ${folders()} ${compiler.join(" ")}/><compiler ${folders()}/>
    <option integrator="${pick("Euler", "implicitfast", "RK4")}" ${maybe(0.3, `density="50" viscosity=".1" wind="1 0 0"`)}>
      <flag ${maybe(0.3, `${pick("eulerdamp", "gravity", "filterparent", "midphase", "warmstart")}="disable"`)}/></option>
    ${isIncluded ? `<include file="sub/assets.xml"/>` : assets}<asset><model name="guest" file="sub/guest.xml"/></asset>
    <worldbody><geom name="floor" type="plane" size="3 3 .1"/><site name="post" pos="0 0 1"/>
      <body name="free" pos="0 0 .09"><freejoint/><geom name="ball" size=".1"/><site name="eye" zaxis="1 0 .5" size=".2"/>${geom(false)}${link(1)}</body>
      <body name="zone" pos="1 0 .5"><geom name="mark" size=".05" class="seen"/><geom size=".3" class="seen"/></body>
      <body pos="0 -1 .4"><joint name="j" damping="1" armature=".05"/>${geom(true)}${link(1)}</body>${maybe(0.3, copies)}${guest}</worldbody>
    ${maybe(0.3, `<tendon><spatial stiffness="20"><site site="post"/><geom geom="mark"/><site site="eye"/></spatial></tendon>`)}
    <actuator><position joint="j" kp="20" ${maybe(0.5, `timeconst=".05"`)}/></actuator><sensor>${sensors.join("")}</sensor></mujoco>`;

  const meshes = MESH_PLACES.filter(() => rng.random() < 0.8).map((folder) => [
    `${folder}m.obj`,
    TETRAHEDRON.replaceAll(".2", real(0.05, 0.2)),
  ]);
  return textFiles({
    ...Object.fromEntries(meshes),
    "scene.xml": scene,
    "sub/assets.xml": `<mujoco><compiler ${folders()}/>${assets}</mujoco>`,
    "sub/guest.xml": `<mujoco><compiler ${maybe(0.3, `fusestatic="true"`)}/><worldbody><body name="guest"><freejoint/><geom name="guest" size=".1"/>
      <body pos=".1 .2 0"><geom size=".1" pos=".1 0 .03" contype="0" conaffinity="0"/><geom name="hat" size=".02" contype="0" conaffinity="0"/></body></body></worldbody></mujoco>`,
  });
}
