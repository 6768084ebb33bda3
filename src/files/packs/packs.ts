import { BenchwrightError } from "../../core/error.ts";
import { unknownWord } from "../../core/suggest.ts";

/** Third-party data that a user installs once. Its files are then read as `@NAME/…`. */
export interface Pack {
  /** Lower-case letters. `indexes/NAME.json` lists its files. */
  name: string;
  title: string;
  /** Names the installed copy, so change it whenever the index changes. */
  version: string;
  license: string;
  /** Roughly, for the user who decides to download it. */
  megabytes: number;
  /** On GitHub, as `owner/name`. */
  repository: string;
  commit: string;
  /** The repository's folder that becomes the pack's root. */
  folder: string;
  /** A second repository, from which the first takes files. */
  borrows?: Borrowing;
}

interface Borrowing {
  repository: string;
  commit: string;
  /** For each path of the pack, or folder that ends in `/`, its path in that repository. */
  paths: Readonly<Record<string, string>>;
  /** Files in those folders that the first repository has itself. */
  except: readonly string[];
}

/** Each file of a pack with its checksum, or `null` where it is only seen and any content will do. */
export type PackIndex = ReadonlyMap<string, string | null>;

/** Unlike GitHub's archives, its single files may be read by a page of any origin. */
export const DEFAULT_ASSETS_URL = "https://raw.githubusercontent.com";

const ALOHA = "mujoco_playground/_src/manipulation/aloha/xmls";

export const PACKS: readonly Pack[] = [
  {
    name: "metaworld",
    title: "Meta-World",
    version: "3.1.1",
    license: "MIT",
    megabytes: 9,
    repository: "Farama-Foundation/Metaworld",
    commit: "7ea2b501c4a698c8533cdc55a396fe2734e2649d",
    folder: "metaworld/assets",
  },
  {
    name: "robosuite",
    title: "robosuite",
    version: "1.4.0",
    license: "MIT",
    megabytes: 86,
    repository: "ARISE-Initiative/robosuite",
    commit: "fbee5844ff5632f5b5698e204ec5357ca50be0df",
    folder: "robosuite",
  },
  {
    name: "libero",
    title: "LIBERO",
    version: "8f1084e",
    license: "MIT",
    megabytes: 100,
    repository: "Lifelong-Robot-Learning/LIBERO",
    commit: "8f1084e3132a39270c3a13ebe37270a43ece2a01",
    folder: "libero/libero",
  },
  {
    name: "playground",
    title: "MuJoCo Playground",
    version: "d5e6b47",
    license: "Apache-2.0, BSD-3-Clause and MIT",
    megabytes: 115,
    repository: "google-deepmind/mujoco_playground",
    commit: "d5e6b47531328468da1eec33b8b304a00bb0873c",
    folder: ".",
    // Playground finds meshes by their bare names. Each folder goes where its model's paths lead, so none is edited.
    borrows: {
      repository: "google-deepmind/mujoco_menagerie",
      commit: "1b86ece576591213e2b666ebf59508454200ca97",
      paths: {
        "mujoco_menagerie/": "",
        "mujoco_playground/mujoco_menagerie/": "",
        "mujoco_playground/_src/locomotion/h1/mujoco_menagerie/": "",
        [`${ALOHA}/assets/`]: "aloha/assets/",
        [`${ALOHA}/LICENSE`]: "aloha/LICENSE",
      },
      except: [`${ALOHA}/assets/socket_blue.png`, `${ALOHA}/assets/socket_white.png`],
    },
  },
];

const INDEXES = import.meta.glob<Record<string, string | null>>("./indexes/*.json", { import: "default" });
const indexes = new Map<string, PackIndex>();

export async function readPackIndex({ name }: Pack): Promise<PackIndex> {
  const index = indexes.get(name) ?? new Map(Object.entries(await INDEXES[`./indexes/${name}.json`]()));
  indexes.set(name, index);
  return index;
}

/** Where the repository that a pack borrows from has this file of the pack, if it comes from there. */
export function borrowedPath({ borrows }: Pack, path: string): string | undefined {
  if (!borrows || borrows.except.includes(path)) return undefined;
  const found = Object.entries(borrows.paths).find(([ours]) => path.startsWith(ours));
  return found && found[1] + path.slice(found[0].length);
}

export function packNamed(name: string): Pack {
  const pack = PACKS.find((candidate) => candidate.name === name);
  if (pack) return pack;
  const known = PACKS.map((candidate) => candidate.name);
  throw new BenchwrightError("unknown-pack", unknownWord("asset pack", name, known).message);
}

export function installCommand({ name }: Pack): string {
  return `benchwright assets add ${name}`;
}

/** `others` are missing too. */
export function missingPack(pack: Pack, ...others: Pack[]): BenchwrightError {
  const message = [pack, ...others]
    .map((each) => `The ${each.title} asset pack is not installed. Install it with \`${installCommand(each)}\`.`)
    .join(" ");
  return new BenchwrightError("missing-pack", message, { pack: pack.name });
}
