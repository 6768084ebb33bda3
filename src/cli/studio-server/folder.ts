import { createHash, randomUUID } from "node:crypto";
import {
  type BigIntStats,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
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

/** The page holds every listed file in memory, so logs, videos and checkpoints get only so much room. */
const OTHER_KINDS = { largest: 16 * MIB, bytes: 128 * MIB, files: 1000 };

/** What benchmarks and policies are made of. These are always listed. */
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
  /** The same at each start, without telling where the folder is. */
  readonly id: string;
  /** What the studio wrote or renamed stays listed, whatever its kind and size. */
  readonly #own = new Set<string>();
  /** By the path of each ONNX model that has been seen. */
  readonly #models = new Map<string, { stamp: string; weights: string[] }>();

  constructor(path: string) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new BenchwrightError("missing-folder", `${path} is not a folder.`);
    this.root = realpathSync(path);
    this.id = createHash("sha256").update(this.root).digest("hex").slice(0, 12);
  }

  /** Each file's path and stamp, and how many files there is no room for. */
  async list(): Promise<{ files: [string, string][]; unlisted: number }> {
    const files = new Map<string, string>();
    const folders = [""];
    const others: string[] = [];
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
        else if (hasKnownKind(path)) add(path);
        else others.push(path);
        if (++entries > MOST_ENTRIES || files.size > MOST_FILES || bytes > MOST_BYTES)
          throw new BenchwrightError(
            "too-large",
            `${this.root} is too large for the studio (${MOST_FILES} files or ${MOST_BYTES / MIB} MiB to edit, among ${MOST_ENTRIES}). Open a folder inside it.`,
          );
      }
    }
    const rest = others.filter((path) => !files.has(path));
    const fitting = this.#fitting(rest);
    return { files: [...files, ...fitting], unlisted: rest.length - fitting.length };
  }

  /** Those of `paths` that there is room for, with their stamps. The first have precedence. */
  #fitting(paths: string[]): [string, string][] {
    let room = OTHER_KINDS.bytes;
    return paths.flatMap((path, place): [string, string][] => {
      const isOwn = this.#own.has(path);
      const facts = isOwn || place < OTHER_KINDS.files ? this.#factsIfInside(path) : undefined;
      if (!facts || (!isOwn && facts.size > Math.min(room, OTHER_KINDS.largest))) return [];
      if (!isOwn) room -= Number(facts.size);
      return [[path, stampOf(facts)]];
    });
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
        this.#removeEmptyFolders(path);
        return '"deleted"';
      }
      if (facts) chmodSync(draft, Number(facts.mode));
      renameSync(draft, file);
      this.#own.add(path);
      return stampOf(statSync(file, { bigint: true }));
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** Renames a file, or a folder with all that is in it, listed or not. It replaces nothing. */
  move(from: string, to: string): void {
    for (const path of [from, to]) this.#locate(path);
    const [source, target] = [from, to].map((path) => join(this.root, path));
    const [moving, rival] = [source, target].map((place) => lstatSync(place, { throwIfNoEntry: false }));
    if (!moving) throw new BenchwrightError("missing-file", `${from} is no longer in the folder.`);
    // On a disk that ignores case, a name in other letters is the file itself.
    if (rival && !(rival.ino === moving.ino && from.toLowerCase() === to.toLowerCase()))
      throw new BenchwrightError("file-exists", `${to} already exists on disk.`);
    if (moving.isSymbolicLink() && dirname(source) !== dirname(target))
      throw new BenchwrightError("bad-path", `${from} is a link, which would lead elsewhere from another folder.`);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(source, target);
    this.#removeEmptyFolders(from);
    const inside = [...this.#own].filter((path) => path.startsWith(`${from}/`));
    for (const path of [from, ...inside]) this.#own.add(to + path.slice(from.length));
  }

  /** The studio shows no empty folder, so one that stayed would block its name unseen. */
  #removeEmptyFolders(path: string): void {
    try {
      for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) rmdirSync(join(this.root, folder));
    } catch {
      // It holds something else.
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
