import { randomUUID } from "node:crypto";
import {
  type BigIntStats,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, extname, join, relative, sep } from "node:path";
import { BenchwrightError } from "../../core/error.ts";
import { weightsPath } from "../../policy/onnx/files.ts";
import { readGraph } from "../../policy/onnx/graph.ts";

const MIB = 1024 * 1024;
export const LARGEST_FILE = 256 * MIB;
const MOST_BYTES = 1024 * MIB;
const MOST_FILES = 5000;
const MOST_ENTRIES = 100_000;

/** What benchmarks and policies are made of. Logs, videos and checkpoints beside them are left alone. */
const KINDS =
  ".yaml .yml .json .bddl .xml .mjcf .urdf .ts .js .py .md .txt .onnx .obj .stl .dae .msh .skn .png .ktx .bin";

function isHidden(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "__pycache__";
}

function hasKnownKind(path: string): boolean {
  return KINDS.split(" ").includes(extname(path).toLowerCase()) || /\.onnx[._]data$/i.test(path);
}

/** A model names its own files of weights, which may be of any kind. One that cannot be read names none. */
function weightsOf(path: string, file: string): string[] {
  try {
    const locations = [...readGraph(path, readFileSync(file)).weightFiles.keys()];
    return locations.flatMap((location) => weightsPath(path, location) ?? []);
  } catch {
    return [];
  }
}

function stampOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `"${ino}-${size}-${mtimeNs}-${ctimeNs}"`;
}

/** One folder on disk. No path leaves it, through `..` or through a link. */
export class Folder {
  readonly root: string;
  /** By the path of each ONNX model that has been seen. */
  readonly #models = new Map<string, { stamp: string; weights: string[] }>();

  constructor(path: string) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new BenchwrightError("missing-folder", `${path} is not a folder.`);
    this.root = realpathSync(path);
  }

  /** Each file's path and stamp. */
  async list(): Promise<[string, string][]> {
    const files = new Map<string, string>();
    const folders = [""];
    let [entries, bytes] = [0, 0];
    const add = (path: string): void => {
      const facts = files.has(path) ? undefined : this.#factsIfInside(path);
      if (!facts) return;
      files.set(path, stampOf(facts));
      bytes += Number(facts.size);
      for (const weights of this.#noteWeights(path, stampOf(facts))) add(weights);
    };
    for (const folder of folders) {
      // A folder that has just gone, or that is closed to this user, holds nothing to edit.
      for (const entry of await readdir(join(this.root, folder), { withFileTypes: true }).catch(() => [])) {
        const path = folder + entry.name;
        if (isHidden(entry.name)) continue;
        if (entry.isDirectory()) folders.push(`${path}/`);
        if (hasKnownKind(path)) add(path);
        if (++entries > MOST_ENTRIES || files.size > MOST_FILES || bytes > MOST_BYTES)
          throw new BenchwrightError(
            "too-large",
            `${this.root} is too large for the studio (${MOST_FILES} files or ${MOST_BYTES / MIB} MiB to edit, among ${MOST_ENTRIES}). Open a folder inside it.`,
          );
      }
    }
    return [...files];
  }

  read(path: string): { bytes: Uint8Array; stamp: string } | undefined {
    const file = this.#locate(path);
    // The stamp is taken first: a write that comes between the two then shows as a further change.
    const facts = this.#factsIfInside(path);
    return facts && { stamp: stampOf(facts), bytes: readFileSync(file) };
  }

  /** Replaces the file in one step, or deletes it, if its stamp is still `base`. Returns the new stamp. */
  write(path: string, bytes: Uint8Array | undefined, base: string | undefined): string {
    const file = this.#locate(path);
    const draft = join(dirname(file), `.benchwright-${randomUUID()}`);
    try {
      if (bytes) {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(draft, bytes, { flush: true });
      }
      const facts = statSync(file, { bigint: true, throwIfNoEntry: false });
      if (facts && !this.#factsIfInside(path))
        throw new BenchwrightError("bad-path", `${path} exists, and is not a file that the studio can edit.`);
      if ((facts && stampOf(facts)) !== base) throw new BenchwrightError("changed-outside", `${path} changed on disk.`);
      if (!bytes) {
        rmSync(join(this.root, path), { force: true });
        return '"deleted"';
      }
      if (facts) chmodSync(draft, Number(facts.mode));
      renameSync(draft, file);
      const stamp = stampOf(statSync(file, { bigint: true }));
      this.#noteWeights(path, stamp);
      return stamp;
    } finally {
      rmSync(draft, { force: true });
    }
  }

  #noteWeights(path: string, stamp: string): string[] {
    if (!/\.onnx$/i.test(path)) return [];
    const known = this.#models.get(path);
    const weights = known?.stamp === stamp ? known.weights : weightsOf(path, this.#locate(path));
    this.#models.set(path, { stamp, weights });
    return weights;
  }

  /** The real place of `path`, which need not exist yet. */
  #locate(path: string): string {
    const names = path.split("/");
    if (names.some((name) => name === "" || isHidden(name) || /[\\:\0]/.test(name)))
      throw new BenchwrightError("bad-path", `${path} is not a path inside the folder.`);
    if (!hasKnownKind(path) && ![...this.#models.values()].some(({ weights }) => weights.includes(path)))
      throw new BenchwrightError("bad-path", `${path} cannot be saved: use one of ${KINDS}.`);
    let place = this.root;
    for (const [depth, name] of names.entries()) {
      place = join(place, name);
      if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) continue;
      place = existsSync(place) ? realpathSync(place) : "";
      const isLast = depth === names.length - 1;
      if (!isLast || !place.startsWith(this.root + sep) || relative(this.root, place).split(sep).some(isHidden))
        throw new BenchwrightError("bad-path", `${path} is behind a link that the studio does not follow.`);
    }
    return place;
  }

  #factsIfInside(path: string): BigIntStats | undefined {
    try {
      const facts = statSync(this.#locate(path), { bigint: true });
      return facts.isFile() && facts.size <= LARGEST_FILE ? facts : undefined;
    } catch {
      return undefined;
    }
  }
}
