import { describe, expect, test, vi } from "vitest";
import type { Physics } from "../physics.ts";
import { DATA_REALS, MODEL_INTEGERS, MODEL_REALS } from "../physics.ts";
import { load, loadPhysics, mjcf, refusal, sourceOf, TETRAHEDRON } from "../testing/scenes.ts";
import { compileCount } from "./compile.ts";
import { loadEngine } from "./engine.ts";
import { engineHandles } from "./engine-physics.ts";
import { ENGINE } from "./engine-version.ts";

const box = (z: number) =>
  `<body pos="${z / 10} 0 ${z}" euler="10 20 ${90 * z}"><freejoint/>
    <geom size=".3" contype="0" conaffinity="0"/><geom type="box" size=".1 .1 .1"/></body>`;
const pile = (rest = "") =>
  mjcf(
    `<geom type="plane" size="1 1 1"/>${[0.2, 0.6, 1].map(box).join("")}
    <geom name="mark" size=".1" contype="0" conaffinity="0"/>`,
    rest,
  );

function after(physics: Physics, steps: number) {
  physics.step(steps);
  return [...physics.data.qpos, ...physics.data.qvel];
}

test("ENGINE names the engine that runs", async () => {
  expect(ENGINE).toBe(`@mujoco/mujoco@${(await loadEngine()).mujoco.mj_versionString()}`);
});

describe("trajectories", () => {
  test("are the same without visuals, which keeps named geoms", async () => {
    const [headless, seen] = [await load(pile()), await load(pile(), { visuals: true })];
    expect([headless.index.geoms.length, seen.index.geoms.length]).toEqual([5, 8]);
    expect(headless.index.geoms).toContainEqual({ name: "mark", body: 0, collides: false });
    expect(after(headless, 500)).toEqual(after(seen, 500));
  });

  test("replicated geoms keep their names without visuals", async () => {
    const physics = await load(
      mjcf(`<replicate count="2" offset="1 0 0"><geom name="g" size=".1" contype="0" conaffinity="0"/></replicate>`),
    );
    expect(physics.index.geoms.map(({ name }) => name)).toEqual(["g0", "g1"]);
  });

  test("a rangefinder reads the same without visuals", async () => {
    const scene = mjcf(
      `<body><site name="eye"/></body><geom pos="0 0 2" size=".5" contype="0" conaffinity="0"/>`,
      `<sensor><rangefinder site="eye"/></sensor>`,
    );
    const physics = await load(scene);
    physics.forward();
    expect(physics.data.sensordata[0]).toBe(1.5);
  });

  test("are not altered by forward, and resume exactly from a snapshot", async () => {
    const physics = await load(pile());
    const expected = after(physics, 500);
    physics.reset();
    const memory = physics.allocateMemory(1).fill(7);
    for (let step = 0; step < 300; step++) physics.step(1, () => physics.forward());
    const snapshot = physics.save();
    expect(after(physics, 200)).toEqual(expected);
    memory[0] = 8;
    physics.restore(snapshot);
    expect([memory[0], after(physics, 200)]).toEqual([7, expected]);
  });

  test("reset undoes edits of the model, which no other Physics ever sees", async () => {
    const [physics, other] = [await load(pile()), await load(pile())];
    const expected = after(physics, 400);
    physics.reset();
    physics.data.qvel[0] = 1;
    physics.model.body_mass[1] *= 20;
    physics.model.geom_friction[0] = 2;
    physics.updateConstants();
    expect(physics.data.qvel[0]).toBe(1);
    physics.resetData();
    expect(after(physics, 400)).not.toEqual(expected);
    expect(after(other, 400)).toEqual(expected);
    physics.reset();
    expect(after(physics, 400)).toEqual(expected);
  });
});

describe("reading", () => {
  test("contacts in the arena agree with the bindings' copies", async () => {
    const hovering = `<body pos="5 0 .11"><joint/><geom size=".1" margin=".05" gap=".05"/></body>`;
    const physics = await load(pile().replace("</worldbody>", `${hovering.replace(".11", ".17")}</worldbody>`));
    physics.step(600);
    const { contacts } = physics;
    const copies = engineHandles(physics).data.contact;
    const activity = new Set();
    expect(contacts.count).toBe(copies.size());
    for (let id = 0; id < contacts.count; id++) {
      const copy = copies.get(id);
      if (!copy) throw new Error("no contact");
      expect([contacts.geom(id, 0), contacts.geom(id, 1), contacts.distance(id)]).toEqual([...copy.geom, copy.dist]);
      expect([contacts.position(id), contacts.normal(id)]).toEqual([[...copy.pos], [...copy.frame.slice(0, 3)]]);
      expect(contacts.isActive(id)).toBe(copy.exclude === 0);
      activity.add(contacts.isActive(id));
      copy.delete();
    }
    copies.delete();
    expect(activity).toEqual(new Set([true, false]));
  });

  test.each(["pyramidal", "elliptic"])("normal forces bear the weight (%s cones)", async (cone) => {
    const block = `<body pos="0 0 .1"><freejoint/><geom type="box" size=".1 .1 .1" mass="2"/></body>`;
    const physics = await load(mjcf(`<geom type="plane" size="1 1 1"/>${block}`, `<option cone="${cone}"/>`));
    physics.step(300);
    expect([0, 1, 2, 3].map((contact) => physics.contacts.normalForce(contact))).toEqual(
      Array(4).fill(expect.closeTo(9.81 / 2, 3)),
    );
  });

  test("views and contacts outlive the heap's growth", async () => {
    const physics = await load(pile());
    physics.step(300);
    const [kept, distance] = [physics.data.qpos, physics.contacts.distance(0)];
    await load(pile(`<size memory="200M"/>`));
    expect(kept).toHaveLength(0);
    physics.data.qpos[0] = 3;
    expect([engineHandles(physics).data.qpos[0], physics.contacts.distance(0)]).toEqual([3, distance]);
    const { data, model } = engineHandles(physics);
    for (const name of DATA_REALS) expect(physics.data[name], name).toEqual(data[name]);
    for (const name of [...MODEL_REALS, ...MODEL_INTEGERS]) expect(physics.model[name], name).toEqual(model[name]);
    expect(physics.contacts.count).toBe(data.ncon);
  });

  test("Jacobians and distances are the geometric ones, and wrong ids are refused", async () => {
    const physics = await load(
      mjcf(`<geom size=".1"/><body pos="1 0 0"><joint axis="0 0 1"/><geom size=".2"/></body>`),
    );
    physics.forward();
    expect([...physics.jacobian(1, [3, 0, 0])].map(Math.abs)).toEqual([0, 2, 0, 0, 0, 1]);
    expect(physics.geomDistance(0, 1, 5)).toBeCloseTo(0.7, 12);
    expect(physics.geomDistance(0, 1, 0.5)).toBe(0.5);
    for (const call of [() => physics.jacobian(-1, [0, 0, 0]), () => physics.applyKeyframe(0)])
      expect(call).toThrow(RangeError);
  });

  test.each([false, true])("the ground is what is fixed and collides (visuals: %s)", async (visuals) => {
    const scene = mjcf(
      `<geom type="plane" pos="0 0 -1" size=".1 .1 1"/><geom type="box" pos="2 0 0" size=".5 .5 .25" rgba="0 0 0 0"/>
       <geom type="hfield" hfield="hill" pos="4 0 0"/><geom type="mesh" mesh="rock" pos="6 0 0"/>
       <geom pos="8 0 0" size=".5" contype="0" conaffinity="0"/><body pos="8 0 1"><freejoint/><geom size=".2"/></body>`,
      `<asset><mesh file="rock.obj"/><hfield name="hill" nrow="2" ncol="2" elevation="0 1 0 1" size=".5 .5 .8 .1"/></asset>`,
    );
    const physics = await load({ "scene.xml": scene, "rock.obj": TETRAHEDRON }, { visuals });
    physics.forward();
    const heights = [2, 4, 6.05, 8].map((x) => physics.groundHeight([x, 0.05, 3]));
    expect(heights).toEqual([0.25, 0.4, 0.1, -1].map((height) => expect.closeTo(height, 6)));
    expect(physics.groundHeight([0, 0, -2])).toBe(0);
  });
});

describe("failures", () => {
  test("divergence names the file and the joint, and reset mends it", async () => {
    const stiff = `<body><joint name="spring" type="slide" stiffness="1e9" springref="1"/><geom size=".01"/></body>`;
    const physics = await load(mjcf(stiff));
    const error = await refusal(() => physics.step(1000));
    expect(error).toMatchObject({ code: "diverged", message: expect.stringMatching(/^scene.xml: .*joint "spring"/) });
    physics.reset();
    physics.data.qpos[0] = 1;
    physics.step(1);
    expect(physics.data.qpos[0]).toBeCloseTo(1);
  });

  test.each(["qpos", "qvel", "ctrl"] as const)("NaN in %s is divergence, not a silent reset", async (array) => {
    const physics = await load(
      mjcf(`<body><joint name="j"/><geom size="1"/></body>`, `<actuator><motor joint="j"/></actuator>`),
    );
    const snapshot = physics.save();
    physics.data[array][0] = Number.NaN;
    expect((await refusal(() => physics.step(1))).code).toBe("diverged");
    physics.restore(snapshot);
    physics.step(1);
  });

  test.each(["8K", "14K"])("an arena of %s overflows, again and again", async (memory) => {
    const physics = await load(pile(`<size memory="${memory}"/>`));
    for (let round = 0; round < 40; round++) {
      physics.reset();
      physics.step(1);
      expect((await refusal(() => physics.step(1000))).code).toBe("arena-overflow");
    }
  });

  test("constraints that the engine drops without an error are an overflow too", async () => {
    const boxes = [1, 2, 3, 4].map(
      (x) => `<body pos="${x} 0 .2"><freejoint/><geom type="box" size=".1 .1 .1"/></body>`,
    );
    const physics = await load(mjcf(`<geom type="plane" size="1 1 1"/>${boxes.join("")}`, `<size memory="20K"/>`));
    const { mujoco, data } = engineHandles(physics);
    const dropped = () => data.warning.get(mujoco.mjtWarning.mjWARN_CNSTRFULL.value)?.number;
    const snapshot = physics.save();
    expect((await refusal(() => physics.step(300))).message).toMatch(/^scene.xml: .* 20 KiB/);
    expect(dropped()).toBeGreaterThan(0);
    physics.restore(snapshot);
    expect(dropped()).toBe(0);
  });

  test("njmax does not reserve the heap", async () => {
    const physics = await load(pile(`<size njmax="5000" nconmax="5000"/>`));
    expect(engineHandles(physics).model.narena).toBe(16 * 1024 * 1024);
  });

  test("a closed scene refuses to be read", async () => {
    const physics = await load(pile());
    physics.close();
    expect(() => physics.data).toThrow(/closed/);
    expect(() => physics.step(1)).toThrow(/closed/);
  });

  test("after a trap, scenes on that engine stop, and the next load gets a new one", async () => {
    const [physics, neighbour] = [await load(pile()), await load(pile())];
    const expected = after(physics, 100);
    vi.spyOn(engineHandles(physics).mujoco, "mj_step").mockImplementationOnce(() => {
      throw new WebAssembly.RuntimeError("memory access out of bounds");
    });
    expect((await refusal(() => physics.step(1))).code).toBe("engine");
    expect((await refusal(() => neighbour.step(1))).message).toMatch(/Load the scene again/);
    expect(after(await load(pile()), 100)).toEqual(expected);
  });
});

describe("editing", () => {
  test("unchanged files are not compiled again, and a changed mesh is", async () => {
    const scene = mjcf(`<geom type="mesh" mesh="rock"/>`, `<asset><mesh file="rock.obj"/></asset>`);
    const first = await load({ "scene.xml": scene, "rock.obj": TETRAHEDRON });
    const before = compileCount();
    await load({ "scene.xml": `<!-- a note -->${scene}`, "rock.obj": TETRAHEDRON });
    expect(compileCount()).toBe(before);
    const larger = await load({ "scene.xml": scene, "rock.obj": TETRAHEDRON.replaceAll(".2", ".4") });
    expect(larger.model.geom_rbound[0] / first.model.geom_rbound[0]).toBeCloseTo(2);
  });

  test("a scene with large files is compiled once with its visuals and once without, however they alternate", async () => {
    const scene = mjcf(`<geom type="mesh" mesh="rock"/>`, `<asset><mesh file="rock.obj"/></asset>`);
    const files = sourceOf({ "scene.xml": scene, "rock.obj": `# ${"x".repeat(2 ** 25)}\n${TETRAHEDRON}` });
    const before = compileCount();
    for (const visuals of [false, true, false]) (await loadPhysics(files, "scene.xml", { visuals })).close();
    expect(compileCount() - before).toBe(2);
  });

  test("hundreds of edits and errors neither grow the heap nor wear out the engine", async () => {
    const engine = await loadEngine();
    const texture = `<asset><texture name="t" type="2d" builtin="flat" width="512" height="512"/></asset>`;
    async function edit(number: number) {
      const text = pile(`${texture}<option timestep="${0.002 + number * 1e-6}"/>`);
      (await loadPhysics(sourceOf({ "a.xml": text }), "a.xml", { visuals: true })).close();
      const broken = text.replace(`name="mark"`, number % 2 ? `material="none"` : `colour="red"`);
      expect((await refusal(load(broken, { visuals: true }))).code).toBe("compile-error");
    }
    for (let number = 0; number < 20; number++) await edit(number);
    const heap = engine.heapBytes();
    for (let number = 20; number < 300; number++) await edit(number);
    expect([engine.trapped, engine.heapBytes()]).toEqual([false, heap]);
  });
});
