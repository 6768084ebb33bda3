export type Range = [low: number, high: number];

/** A state of a joint, such as "open". */
export interface JointState {
  /** What `:init` draws from. */
  range: Range;
  /** The state holds where the joint is on this side of `limit`. */
  side: "<" | ">" | "≥";
  limit: number;
}

export interface ObjectType {
  file: string;
  /** A movable object's turns at the start, in order, about fixed axes. */
  turns: { axis: "x" | "z"; range: Range }[];
  /** The sites that a region may name, each with the joints of its own body. */
  regions: Record<string, string[]>;
  joints: string[];
  /** By predicate. */
  states: Record<string, JointState>;
}

const QUARTER = Math.PI / 2;

function turn(axis: "x" | "z", low: number, high = low): ObjectType["turns"] {
  return [{ axis, range: [low, high] }];
}

const UNTURNED = turn("x", 0);
const ABOUT_X = turn("x", QUARTER);
const ABOUT_Z = turn("z", QUARTER);
const ABOUT_BOTH = [...ABOUT_X, ...ABOUT_Z];
const MUG = turn("x", -QUARTER);
const BOOK = turn("x", -QUARTER, -QUARTER / 2);
const APPLIANCE = turn("x", QUARTER / 2, QUARTER);

/** Each has a folder of its own in `collection`. `regions` lists the sites of those that have any. */
function rigid(
  collection: string,
  turnsByName: Record<string, ObjectType["turns"]>,
  regions: Record<string, string[]> = {},
): [string, ObjectType][] {
  return Object.entries(turnsByName).map(([name, turns]) => {
    const sites = Object.fromEntries((regions[name] ?? []).map((site) => [site, []]));
    return [
      name,
      { file: `@libero/assets/${collection}/${name}/${name}.xml`, turns, regions: sites, joints: [], states: {} },
    ];
  });
}

function articulated(name: string, type: Omit<ObjectType, "file">): [string, ObjectType] {
  return [name, { ...type, file: `@libero/assets/articulated_objects/${name}.xml` }];
}

const CABINET: Omit<ObjectType, "file"> = {
  turns: APPLIANCE,
  regions: {
    top_side: [],
    top_region: ["top_level"],
    middle_region: ["middle_level"],
    bottom_region: ["bottom_level"],
  },
  joints: ["top_level", "middle_level", "bottom_level"],
  states: {
    open: { range: [-0.16, -0.14], side: "<", limit: -0.14 },
    close: { range: [0, 0.005], side: ">", limit: 0 },
  },
};

/** The types that LIBERO's 130 tasks use, which are those that the asset pack has. */
export const OBJECT_TYPES: ReadonlyMap<string, ObjectType> = new Map([
  ...rigid(
    "stable_scanned_objects",
    {
      akita_black_bowl: ABOUT_X,
      basket: ABOUT_X,
      chefmate_8_frypan: ABOUT_X,
      glazed_rim_porcelain_ramekin: ABOUT_X,
      plate: ABOUT_X,
      white_bowl: ABOUT_X,
    },
    { basket: ["contain_region"] },
  ),
  ...rigid("stable_hope_objects", {
    alphabet_soup: ABOUT_Z,
    bbq_sauce: ABOUT_X,
    butter: UNTURNED,
    chocolate_pudding: UNTURNED,
    cookies: ABOUT_X,
    cream_cheese: UNTURNED,
    ketchup: ABOUT_BOTH,
    milk: ABOUT_BOTH,
    new_salad_dressing: ABOUT_BOTH,
    orange_juice: ABOUT_BOTH,
    salad_dressing: ABOUT_BOTH,
    tomato_sauce: ABOUT_Z,
  }),
  ...rigid(
    "turbosquid_objects",
    {
      black_book: BOOK,
      desk_caddy: UNTURNED,
      moka_pot: UNTURNED,
      porcelain_mug: MUG,
      red_coffee_mug: MUG,
      white_yellow_mug: MUG,
      wine_bottle: UNTURNED,
      wine_rack: UNTURNED,
      wooden_tray: UNTURNED,
      wooden_two_layer_shelf: UNTURNED,
      yellow_book: BOOK,
    },
    {
      desk_caddy: ["right_contain_region", "left_contain_region", "back_contain_region", "front_contain_region"],
      wine_rack: ["top_region"],
      wooden_tray: ["contain_region"],
      wooden_two_layer_shelf: ["top_side", "top_region", "bottom_region"],
    },
  ),
  articulated("wooden_cabinet", CABINET),
  articulated("white_cabinet", CABINET),
  articulated("microwave", {
    turns: APPLIANCE,
    regions: { top_side: [], heating_region: [] },
    joints: ["microjoint"],
    states: {
      open: { range: [-2.094, -1.3], side: "<", limit: -1.3 },
      close: { range: [-0.005, 0], side: ">", limit: -0.005 },
    },
  }),
  articulated("flat_stove", {
    turns: UNTURNED,
    regions: { cook_region: [] },
    joints: ["button"],
    states: {
      turnon: { range: [0.5, 2.1], side: "≥", limit: 0.5 },
      turnoff: { range: [-0.005, 0], side: "<", limit: 0 },
    },
  }),
]);
