import { basename, dirname } from "pathe";
import type { Path, TextRange } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { isRecord } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import type { Position } from "../document/text.ts";
import { decodeText, type FileSource, sourceAt } from "../files/file-source.ts";
import { isWrapped } from "../manifest/validate.ts";
import { loadRobotModel } from "../robots/description/read-robot.ts";
import { type Completion, complete } from "../spec/service/complete.ts";
import type { EditedFile } from "../spec/service/context.ts";
import { FILE_SCHEMAS } from "../spec/service/file-schemas.ts";
import { type Hover, hover } from "../spec/service/hover.ts";
import { type QuickFix, quickFixes } from "../spec/service/quick-fix.ts";
import { childOf } from "../spec/service/schema.ts";
import { checkSpec } from "../spec/validate/check-spec.ts";
import type { BddlDocument } from "../suites/libero/bddl/document.ts";
import { completeBddl, fixBddl, hoverBddl } from "../suites/libero/bddl/service.ts";
import { noSuchFile } from "./authored-file.ts";
import { readBddlFile } from "./bddl-file.ts";
import { freshCache } from "./fresh-cache.ts";
import { detectKind } from "./kind.ts";
import { type LintResult, lintFile } from "./lint.ts";
import { openBenchmark } from "./open.ts";
import { listBenchmarks } from "./registry.ts";
import { withInstalledFiles } from "./sources.ts";

/** What an editor needs. Each call reads the file as it is now, and gives plain data. */
export interface LanguageService {
  /** Exactly what `lint` gives. */
  lint(path: string): Promise<LintResult>;
  complete(path: string, position: Position): Promise<Completion[]>;
  hover(path: string, position: Position): Promise<Hover | undefined>;
  quickFixes(path: string, range: TextRange): Promise<QuickFix[]>;
  pathAt(path: string, position: Position): Promise<Path | undefined>;
}

type Kind = EditedFile["kind"];
type Facts = Pick<EditedFile, "scene" | "manifest" | "manifests">;

const SCENE_KEYS = ["scene", "default_robot", "supported_robots", "robots", "mount", "mounts"];
const LEADING_KEYS: Record<Kind, string[]> = {
  spec: SCENE_KEYS,
  suite: SCENE_KEYS,
  task: ["benchmark"],
  study: [],
  robot: ["model"],
  manifest: [],
};

/** A file too new to tell by its keys is what its name says, or else a spec. */
function kindOf(path: string, value: unknown): Kind {
  const kind = detectKind(value);
  const isManifest = isRecord(value) && (isWrapped(value) || Object.values(value).some(isRecord));
  if (kind !== "manifest" || isManifest) return kind;
  return (Object.keys(FILE_SCHEMAS) as Kind[]).find((each) => basename(path).includes(each)) ?? "spec";
}

/** The keys that lead to other files. While the author edits anything else, nothing is compiled again. */
function leadsOf(kind: Kind, value: unknown): Record<string, unknown> {
  if (kind === "study") {
    const entries = childOf(value, "benchmarks");
    return { benchmarks: Array.isArray(entries) ? entries.map((entry) => childOf(entry, "benchmark")) : [] };
  }
  const holder = kind === "suite" ? childOf(value, "defaults") : value;
  const keys = [...LEADING_KEYS[kind], ...(/^\$/.test(String(childOf(holder, "scene"))) ? ["env_config_schema"] : [])];
  return Object.fromEntries(keys.map((key) => [key, childOf(holder, key)]).filter(([, lead]) => lead !== undefined));
}

async function factsOf(kind: Kind, leads: Record<string, unknown>, entry: string, files: FileSource): Promise<Facts> {
  if (Array.isArray(leads.benchmarks)) {
    const manifests = [];
    for (const benchmark of leads.benchmarks)
      manifests.push((await factsOf("task", { benchmark }, entry, files)).manifest);
    return { manifests };
  }
  try {
    if (typeof leads.benchmark === "string")
      return { manifest: (await openBenchmark(leads.benchmark, files)).manifest };
    if (typeof leads.model === "string") {
      const physics = await loadRobotModel(files, entry, leads.model);
      const { index } = physics;
      physics.close();
      return { scene: { index, robots: [] } };
    }
    if (kind !== "spec" && kind !== "suite") return {};
    const { scene, checked } = await checkSpec({ name: entry, value: leads, fileOf: () => entry, files }, () => {});
    return { scene, manifest: checked?.manifest };
  } catch (error) {
    // `lint` reports it. Keys and predicates can still be offered.
    if (error instanceof BenchwrightError) return {};
    throw error;
  }
}

export function createLanguageService(files: FileSource): LanguageService {
  const keptLint = freshCache<LintResult>(files);
  const keptFacts = freshCache<Facts>(files);

  async function textOf(path: string): Promise<string> {
    const bytes = await withInstalledFiles(files).read(path);
    if (!bytes) throw noSuchFile(path);
    return decodeText(bytes);
  }

  async function editedFile(path: string): Promise<EditedFile> {
    const text = await textOf(path);
    const { value } = parseDocument(text, path);
    const kind = kindOf(path, value);
    const leads = leadsOf(kind, value);
    const facts = await keptFacts(path, JSON.stringify([kind, leads]), (source) =>
      factsOf(kind, leads, basename(path), sourceAt(withInstalledFiles(source), dirname(path))),
    );
    const benchmarks = ["task", "suite", "study"].includes(kind) ? listBenchmarks().map(({ name }) => name) : undefined;
    return { path, text, kind, ...facts, benchmarks };
  }

  const lint = (path: string): Promise<LintResult> => keptLint(path, "", (source) => lintFile(source, path));
  const bddlAt = async (path: string): Promise<BddlDocument | undefined> => (await readBddlFile(files, path))?.document;
  return {
    lint,
    async complete(path, position) {
      const bddl = await bddlAt(path);
      return bddl ? completeBddl(bddl, position) : complete(await editedFile(path), position);
    },
    async hover(path, position) {
      const bddl = await bddlAt(path);
      return bddl ? hoverBddl(bddl, position) : hover(await editedFile(path), position);
    },
    async quickFixes(path, range) {
      const bddl = await bddlAt(path);
      return bddl ? fixBddl(bddl, range) : quickFixes(await textOf(path), path, (await lint(path)).diagnostics, range);
    },
    async pathAt(path, position) {
      const bddl = await bddlAt(path);
      return bddl ? bddl.pathAt(position) : parseDocument(await textOf(path), path).placeAt(position)?.path;
    },
  };
}
