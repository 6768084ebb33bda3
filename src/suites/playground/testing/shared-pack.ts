// The shared data has Playground's models with other mesh paths. Undoing that gives the pack, as its checksums show.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "pathe";
import type { PackOrigin } from "../../../files/packs/install.ts";

interface Copy {
  /** Finds the robot's files among the pack's. */
  pattern: RegExp;
  folder: string;
  undo?(xml: string): string;
}

const menagerie = (levels: number, robot: string) => `${"../".repeat(levels)}mujoco_menagerie/${robot}/assets`;
const withFiles = (xml: string, folder: string) => xml.replaceAll('file="assets/', `file="${folder}/`);
const withMeshdir = (xml: string, folder: string) => xml.replace('meshdir="assets"', `meshdir="${folder}"`);

function undoGo1(xml: string): string {
  const whole = xml
    .replace('<compiler angle="radian"', `$& meshdir="${menagerie(5, "unitree_go1")}"`)
    .replace(/ *<mesh class="go1" file="assets\/hip.stl"\/>\n/, (hip) => hip.replace("hip", "trunk") + hip)
    .replace('type="box" size="0.19 0.05 0.055"', 'mesh="trunk"');
  return withFiles(whole, menagerie(4, "unitree_go1"));
}

const COPIES: Copy[] = [
  { pattern: /go1/, folder: "playground/go1", undo: undoGo1 },
  { pattern: /g1/, folder: "playground/g1", undo: (xml) => withFiles(xml, menagerie(5, "unitree_g1")) },
  { pattern: /spot/, folder: "robots/spot", undo: (xml) => withMeshdir(xml, menagerie(5, "boston_dynamics_spot")) },
  { pattern: /h1/, folder: "robots/h1", undo: (xml) => withMeshdir(xml, menagerie(1, "unitree_h1")) },
  { pattern: /leap/, folder: "robots/leap", undo: (xml) => withFiles(xml, menagerie(5, "leap_hand")) },
  { pattern: /aloha/, folder: "robots/aloha" },
];

/** `shared` is the folder of the shared data. */
export function sharedPlayground(shared: string): PackOrigin {
  return {
    name: shared,
    async read(path) {
      const copy = COPIES.find(({ pattern }) => pattern.test(path));
      if (!copy) return readFileSync(join(shared, "playground/LICENSE"));
      // It lacks Go1's trunk, which is only seen.
      const name = basename(path).replace("trunk.stl", "hip.stl");
      const places =
        name === "LICENSE" ? ["LICENSE-menagerie", "../LICENSE-unitree"] : [name, `${path.split("/").at(-2)}/${name}`];
      const found = places.map((place) => join(shared, copy.folder, place)).find((file) => existsSync(file));
      const bytes = found === undefined ? undefined : readFileSync(found);
      return bytes && copy.undo && name.endsWith(".xml") ? Buffer.from(copy.undo(bytes.toString())) : bytes;
    },
  };
}
