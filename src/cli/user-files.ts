import { randomUUID } from "node:crypto";
import { type BigIntStats, rmSync } from "node:fs";
import {
  access,
  chmod,
  constants,
  mkdir,
  open,
  readdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { localFiles } from "#local-files";
import { BenchwrightError, messageOf } from "../core/error.ts";
import type { FileSource } from "../files/file-source.ts";
import { isOfKind, type OutputKind } from "./output-kinds.ts";

const MOST_LINKS = 40;
/** What people write by hand. Even an empty one, such as `__init__.py`, means something. */
const SOURCE_FILE = /\.(py|m?[jt]s|ya?ml|xml|mjcf|urdf|bddl)$/i;

/** Every file that this command has read. */
const inputs = new Set<string>();

/** The disk, for a command that saves something: what it reads here, no output may replace. */
export const inputFiles: FileSource = {
  async read(path) {
    const bytes = await localFiles().read(path);
    if (bytes) inputs.add(path);
    return bytes;
  },
};

export function readInput(path: string): Promise<Uint8Array> {
  return openInput(path, (file) => readFile(file));
}

/** For an input that is not read whole. */
export async function openInput<Opened>(path: string, read: (path: string) => Promise<Opened>): Promise<Opened> {
  inputs.add(path);
  try {
    return await read(path);
  } catch (error) {
    if (error instanceof BenchwrightError) throw error;
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new BenchwrightError("missing-file", `Cannot find ${path}.`);
    throw new BenchwrightError("unreadable-file", `Cannot read ${path}: ${messageOf(error)}.`);
  }
}

/** The file that `path` leads to through any links. It need not exist, but its folder must. */
async function targetOf(path: string): Promise<string> {
  let place = resolve(path);
  for (let links = 0; links < MOST_LINKS; links++) {
    place = join(await realpath(dirname(place)), basename(place));
    const next = await readlink(place).catch(() => undefined);
    if (next === undefined) return place;
    place = resolve(dirname(place), next);
  }
  throw new Error("its links form a loop");
}

function factsOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

/** The same for all names of one file. The disks of macOS and Windows ignore case. */
function identityOf(target: string, facts: BigIntStats | undefined): string {
  if (facts?.ino) return `${facts.dev}:${facts.ino}`;
  return process.platform === "linux" ? target : target.toLowerCase();
}

function unwritable(path: string, error: unknown): BenchwrightError {
  if (error instanceof BenchwrightError) return error;
  return new BenchwrightError("unwritable-file", `Cannot write ${path}: ${messageOf(error)}.`);
}

async function checkOutput(path: string, kind: OutputKind | undefined, taken: Map<string, string>): Promise<void> {
  const refusal = (problem: string): BenchwrightError =>
    new BenchwrightError("file-exists", `${path} ${problem}. Nothing was written; choose another name.`);
  const facts = await factsOf(resolve(path));
  if (path === "" || /[/\\]$/.test(path) || (facts && !facts.isFile())) throw new Error("it is not a regular file");
  const target = await targetOf(path);
  const identity = identityOf(target, facts);
  const owner = taken.get(identity);
  if (owner) throw refusal(`would replace ${owner}`);
  taken.set(identity, `another output of this command, ${path}`);
  await access(dirname(target), constants.W_OK);
  if (!facts) return;
  const isEarlier = facts.size === 0n ? !SOURCE_FILE.test(target) : kind && (await isOfKind(target, kind));
  if (!isEarlier) throw refusal(kind ? `exists, and is not an earlier ${kind}` : "exists");
  await access(target, constants.W_OK);
}

/**
 * Makes their folders, and fails now where writing would fail, or cost a file, after a long job. Only an earlier output of
 * the same kind may be replaced. Call it once the inputs are read. An output without a path was not asked for.
 */
export async function prepareOutputs(...outputs: [path: string | undefined, kind?: OutputKind][]): Promise<void> {
  const wanted = outputs.flatMap(([path, kind]) => (path === undefined ? [] : [{ path, kind }]));
  if (wanted.length === 0) return;
  const taken = new Map<string, string>();
  for (const input of inputs) {
    const facts = await factsOf(resolve(input)).catch(() => undefined);
    if (facts) taken.set(identityOf(await targetOf(input), facts), `an input of this command, ${input}`);
  }
  // All folders first, since one output's may take the name of another output.
  for (const { path } of wanted)
    await mkdir(dirname(path), { recursive: true }).catch((error) => Promise.reject(unwritable(path, error)));
  for (const { path, kind } of wanted)
    await checkOutput(path, kind, taken).catch((error) => Promise.reject(unwritable(path, error)));
}

/** As `prepareOutputs`. A folder may hold anything, so only an empty one is ever replaced. */
export async function prepareFolder(path: string): Promise<void> {
  try {
    await mkdir(dirname(resolve(path)), { recursive: true });
    const target = await targetOf(path);
    await access(dirname(target), constants.W_OK);
    const facts = await factsOf(target);
    if (!facts || (facts.isDirectory() && (await readdir(target)).length === 0)) return;
  } catch (error) {
    throw unwritable(path, error);
  }
  const message = `${path} exists, and is not an empty folder. Nothing was written; remove it, or choose another name.`;
  throw new BenchwrightError("file-exists", message);
}

type Content = string | Uint8Array | AsyncIterable<Uint8Array>;
export type Output = [path: string | undefined, make: () => Content | Promise<Content>];

/** An older file of that name stays whole until the new one is. */
async function replaceFile(path: string, content: Content): Promise<void> {
  const target = await targetOf(path);
  const draft = join(dirname(target), `.benchwright-${randomUUID()}`);
  const facts = await factsOf(target);
  try {
    await writeFile(draft, content, { flush: true, mode: facts && Number(facts.mode) });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Removes what a command that was killed while it saved such a file has left in `folder`. */
export async function removeDrafts(folder: string, kind: OutputKind): Promise<void> {
  for (const name of (await readdir(folder)).filter((entry) => /^\.benchwright-[\da-f-]{36}$/.test(entry))) {
    const path = join(folder, name);
    const facts = await factsOf(path);
    if (facts?.isFile() && (facts.size === 0n || (await isOfKind(path, kind)))) await rm(path, { force: true });
  }
}

/** Tries each prepared output, whatever became of the others. Gives the error for those that failed, if any did. */
export async function writeOutputs(...outputs: Output[]): Promise<BenchwrightError | undefined> {
  const failures: BenchwrightError[] = [];
  for (const [path, make] of outputs) {
    try {
      if (path !== undefined) await replaceFile(path, await make());
    } catch (error) {
      failures.push(unwritable(String(path), error));
    }
  }
  if (failures.length < 2) return failures[0];
  return new BenchwrightError(failures[0].code, failures.map(({ message }) => message).join("\n"));
}

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Saves a prepared file or folder that is too large to hold. `write` makes it at `draft`, and may keep other files in
 * `scratch`. It gets its name only when it is whole.
 */
export async function writeStreamed<Report>(
  path: string,
  write: (place: { draft: string; scratch: string }) => Promise<Report>,
): Promise<Report> {
  const target = await targetOf(path);
  const scratch = join(dirname(target), `.benchwright-${randomUUID()}`);
  const draft = join(scratch, "draft");
  function tidy(): void {
    for (const signal of INTERRUPTS) process.off(signal, interrupt);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
  function interrupt(signal: NodeJS.Signals): void {
    tidy();
    process.kill(process.pid, signal);
  }
  for (const signal of INTERRUPTS) process.on(signal, interrupt);
  try {
    await mkdir(scratch);
    const report = await write({ draft, scratch });
    const earlier = await factsOf(target);
    if (earlier?.isFile()) {
      const file = await open(draft, "r+");
      await file.sync().finally(() => file.close());
    }
    if (earlier) await chmod(draft, Number(earlier.mode));
    await rename(draft, target);
    return report;
  } catch (error) {
    throw unwritable(path, error);
  } finally {
    tidy();
  }
}
