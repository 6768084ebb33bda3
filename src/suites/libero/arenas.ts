import type { FileSource } from "../../files/file-source.ts";
import type { Quat } from "../../math/quaternion.ts";
import type { Vec3 } from "../../math/vector.ts";
import type { XmlNode } from "../../physics/model/xml.ts";
import type { Stand } from "../../robots/description/robosuite/assemble.ts";
import { named, readPiece, set } from "../../robots/description/robosuite/piece.ts";
import { shapeTable } from "../robosuite/table.ts";

export interface Arena {
  /** The middle of its file's name. */
  style: string;
  /** The fixture that is part of the arena, with the type that LIBERO's files give it. */
  workspace: { name: string; type: string };
  /** What a region's ranges count from, and the height that placement counts from. */
  origin: Vec3;
  stand: Stand;
  /** Metres from the origin's height to a fixture's bottom. */
  fixtureDrop: number;
  /** The height of the centre of a workspace region. */
  regionHeight: number;
  /** The height of the surface, for drawing. */
  surface: number;
  /** Whether a region's bounds move inwards by the radius of what is placed in it. */
  keepsInside: boolean;
  /** Of the table, where the file has a block in its place. */
  slidingFriction?: number;
  textures: { floor: string; wall: string };
  agentView: { pos: Vec3; quat: Quat };
}

const GRAY_ROOM = { floor: "light-gray-floor-tile.png", wall: "light-gray-plaster.png" };
const STEEP_VIEW: Quat = [0.638018, 0.30485, 0.30485, 0.638018];
const LOW_VIEW: Quat = [0.618217, 0.343231, 0.343231, 0.618217];

const TABLETOP: Arena = {
  style: "tabletop",
  workspace: { name: "main_table", type: "table" },
  origin: [0, 0, 0.9],
  stand: { position: [-0.66, 0, 0.912], hasPedestal: true },
  fixtureDrop: -0.04,
  regionHeight: 0.895,
  surface: 0.9,
  keepsInside: true,
  slidingFriction: 0.6,
  textures: GRAY_ROOM,
  agentView: { pos: [0.658613, 0, 1.61035], quat: STEEP_VIEW },
};

/** By the name of the problem. */
export const ARENAS: ReadonlyMap<string, Arena> = new Map(
  Object.entries<Arena>({
    libero_tabletop_manipulation: TABLETOP,
    libero_kitchen_tabletop_manipulation: {
      ...TABLETOP,
      style: "kitchen_tabletop",
      workspace: { name: "kitchen_table", type: "kitchen_table" },
      regionHeight: 0.875,
      keepsInside: false,
      slidingFriction: 1,
      textures: { floor: "gray_ceramic_tile.png", wall: "yellow_linen_wall_texture.png" },
    },
    libero_study_tabletop_manipulation: {
      style: "study",
      workspace: { name: "study_table", type: "study_table" },
      origin: [-0.2, 0, 0.867],
      stand: { position: [-0.75, 0, 0.912], hasPedestal: true },
      fixtureDrop: -0.04,
      regionHeight: 0.867,
      surface: 0.885,
      keepsInside: false,
      textures: GRAY_ROOM,
      agentView: { pos: [0.458613, 0, 1.61035], quat: STEEP_VIEW },
    },
    libero_living_room_tabletop_manipulation: {
      style: "living_room_tabletop",
      workspace: { name: "living_room_table", type: "living_room_table" },
      origin: [0, 0, 0.41],
      stand: { position: [-0.51, 0, 0.42], hasPedestal: false },
      fixtureDrop: -0.014,
      regionHeight: 0.41,
      surface: 0.437,
      keepsInside: false,
      textures: { ...GRAY_ROOM, floor: "seamless_wood_planks_floor.png" },
      agentView: { pos: [0.606577, 0, 0.96], quat: LOW_VIEW },
    },
    libero_floor_manipulation: {
      style: "floor",
      workspace: { name: "floor", type: "floor" },
      origin: [0, 0, -0.035],
      stand: { position: [-0.6, 0, 0], hasPedestal: false },
      fixtureDrop: -0.025,
      regionHeight: 0.02,
      surface: 0,
      keepsInside: true,
      textures: GRAY_ROOM,
      agentView: { pos: [0.896577, 0, 0.65], quat: LOW_VIEW },
    },
  }),
);

export async function readArena(
  files: FileSource,
  { style, origin, slidingFriction, textures, agentView }: Arena,
): Promise<XmlNode> {
  const arena = await readPiece(files, `@libero/assets/scenes/libero_${style}_base_style.xml`);
  set(named(arena, "texture", "texplane"), { file: `@libero/assets/textures/${textures.floor}` });
  set(named(arena, "texture", "tex-wall"), { file: `@libero/assets/textures/${textures.wall}` });
  set(named(arena, "camera", "agentview"), agentView);
  return slidingFriction === undefined
    ? arena
    : shapeTable(arena, { top: origin, halfSize: [0.5, 0.6], slidingFriction });
}
