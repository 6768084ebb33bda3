import { z } from "zod";
import { BenchwrightError } from "../../core/error.ts";
import { unknownWord } from "../../core/suggest.ts";
import { type Part, partWhere } from "../../env/scene/part.ts";
import { poseOf } from "../../env/scene/placement.ts";
import { type FileMap, type FileSource, recordingSource, sameBytes } from "../../files/file-source.ts";
import { isOnlySeen } from "../../files/packs/stand-ins.ts";
import { type Quat, quatAt } from "../../math/quaternion.ts";
import { type Vec3, vec3At } from "../../math/vector.ts";
import { createPhysics } from "../../physics/load-physics.ts";
import { element, type XmlNode } from "../../physics/model/xml.ts";
import type { Physics } from "../../physics/physics.ts";
import { findId, namesOf } from "../../physics/scene-index.ts";
import { VIEWER_EXTENT } from "../../physics/visuals/visuals.ts";
import type { ArmName } from "../../robots/description/robosuite/arms.ts";
import { assembleArm, bindArm, type Stand } from "../../robots/description/robosuite/assemble.ts";
import { compose, shrinkTextures } from "../../robots/description/robosuite/compose.ts";
import { toAttributes } from "../../robots/description/robosuite/piece.ts";
import type { Robot } from "../../robots/robot.ts";
import type { Thing } from "./things.ts";

const SINGULAR = { bodies: "body", sites: "site", geoms: "geom", joints: "joint" };
type Kind = keyof typeof SINGULAR;

const BODY_POSES = z.record(
  z.string(),
  z.object({
    pos: z.array(z.number()).length(3),
    quat: z
      .array(z.number())
      .length(4)
      .refine((parts) => parts.some(Boolean)),
  }),
);

/** What stands around the arm. */
export interface SceneContents {
  arena: XmlNode;
  /** In the order of `qpos`. */
  things: Thing[];
}

export interface RigPlan {
  /** For messages. */
  name: string;
  arm: ArmName;
  stand: Stand;
  /** Where a viewer first looks. */
  focus: Vec3;
  loadContents(files: FileSource): Promise<SceneContents>;
}

/** A composed scene, by the names in its files. Poses are in the world frame. */
export class Rig {
  readonly physics: Physics;
  readonly robot: Robot;
  readonly arm: ArmName;
  readonly #things: readonly Thing[];
  readonly #ids = { bodies: new Map(), sites: new Map(), geoms: new Map(), joints: new Map() } satisfies Record<
    Kind,
    Map<string, number>
  >;

  constructor(physics: Physics, arm: ArmName, things: readonly Thing[]) {
    this.physics = physics;
    this.robot = bindArm(physics, arm);
    this.arm = arm;
    this.#things = things;
  }

  /** A thing's name finds its root body. */
  id(kind: Kind, name: string): number {
    const id = this.#ids[kind].get(name) ?? findId(this.physics.index, kind, name);
    if (id === undefined) {
      const { message } = unknownWord(SINGULAR[kind], name, namesOf(this.physics.index, kind));
      throw new BenchwrightError("unknown-name", `${this.physics.file}: ${message}`);
    }
    this.#ids[kind].set(name, id);
    return id;
  }

  thing(name: string): Thing {
    return this.#things.find((thing) => thing.name === name) as Thing;
  }

  position(body: string): Vec3 {
    return vec3At(this.physics.data.xpos, this.id("bodies", body));
  }

  quat(body: string): Quat {
    return quatAt(this.physics.data.xquat, this.id("bodies", body));
  }

  site(name: string): Vec3 {
    return vec3At(this.physics.data.site_xpos, this.id("sites", name));
  }

  joint(name: string): number {
    return this.physics.data.qpos[this.physics.index.joints[this.id("joints", name)].qposAddress];
  }

  /** Between the fingers. */
  grip(): Vec3 {
    return this.site("gripper0_grip_site");
  }

  partOfGeoms(geoms: readonly string[]): Part {
    return partWhere(this.physics.index, ({ name }) => geoms.includes(name));
  }

  partOf(...things: string[]): Part {
    return this.partOfGeoms(things.flatMap((name) => this.thing(name).collisionGeoms));
  }

  put(body: string, position: ArrayLike<number>, quat: ArrayLike<number>): void {
    const pose = poseOf(this.physics, this.id("bodies", body));
    pose.position.set(position);
    pose.quat.set(quat);
  }

  /** Applies the reset option `body_poses`. */
  putAll(option: unknown): void {
    const poses = readOption(
      "body_poses",
      option,
      BODY_POSES,
      "a map from bodies to {pos: [x, y, z], quat: [w, x, y, z]}",
    );
    for (const [body, { pos, quat }] of Object.entries(poses ?? {})) this.put(body, pos, quat);
  }
}

/** A reset option, where it is given. `form` says in words what `schema` accepts. */
export function readOption<Value>(
  name: string,
  given: unknown,
  schema: z.ZodType<Value>,
  form: string,
): Value | undefined {
  const { success, data } = schema.optional().safeParse(given instanceof Float64Array ? [...given] : given);
  if (!success) throw new BenchwrightError("bad-options", `The reset option ${name} must be ${form}.`);
  return data;
}

/** Metres. It sets how near and how far cameras see. The originals' arenas come to this, and a few to a tenth more. */
const EXTENT = 10.6098;

/** The next scene mostly has the same files, and the engine knows bytes that it has seen without hashing them again. */
let last: { packs?: FileSource; files: FileMap } = { files: new Map() };

function withLastFiles(packs: FileSource): FileSource {
  const { files, packs: lastPacks } = last;
  return {
    async read(path) {
      const kept = files.get(path);
      // What is only seen has no checksum, so it may differ between two sources.
      if (kept && (packs === lastPacks || !isOnlySeen(path))) return kept;
      const bytes = await packs.read(path);
      return sameBytes(kept, bytes) ? kept : bytes;
    },
  };
}

/** Reads all of a scene's files, and compiles nothing. */
export async function readScene(
  files: FileSource,
  plan: RigPlan,
  visuals: boolean,
): Promise<{ scene: XmlNode; things: Thing[] }> {
  const { arena, things } = await plan.loadContents(files);
  const arm = await assembleArm(files, plan.arm, plan.stand);
  return { scene: await compose(files, [arena, arm, ...things.map(({ piece }) => piece)], visuals), things };
}

/** `packs` gives checked pack files alone, so that no file of a user's can stand in for theirs. */
export async function withRig<Result>(
  packs: FileSource,
  plan: RigPlan,
  visuals: boolean,
  use: (rig: Rig) => Result,
): Promise<Result> {
  const files = recordingSource(withLastFiles(packs));
  const { scene, things } = await readScene(files, plan, visuals);
  last = { packs, files: files.files };
  await shrinkTextures(scene);
  const place = { ...scene.place, file: plan.name };
  const view = [
    element("statistic", place, toAttributes({ center: plan.focus, extent: EXTENT })),
    element("custom", place, {}, [element("numeric", place, { name: VIEWER_EXTENT, data: "1" })]),
    element("visual", place, {}, [element("global", place, { azimuth: "170", elevation: "-30" })]),
  ];
  const physics = await createPhysics({ ...scene, place, children: [...scene.children, ...view] }, { visuals });
  try {
    return use(new Rig(physics, plan.arm, things));
  } catch (error) {
    physics.close();
    throw error;
  }
}
