import { dirname } from "pathe";
import { hasErrors } from "../../core/diagnostic.ts";
import { messageOf } from "../../core/error.ts";
import { taskForm } from "../../manifest/form.ts";
import { usePacks } from "../packs/packs-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { ancestorsOf } from "../workspace/paths.ts";
import { onFilesMoved, useWorkspace } from "../workspace/workspace-store.ts";
import { type CheckedFile, isCurrent, useAnalysis } from "./analysis-store.ts";
import { type ChoicesOwner, recallChoices, rememberChoices } from "./kept-choices.ts";
import { ask } from "./language-client.ts";
import { languageOf } from "./languages.ts";

const PAUSE_MS = 120;
/** How many files near a model or a policy are tried, to find the benchmark that it belongs to. */
const MOST_NEIGHBOURS = 16;

let cache = new Map<string, CheckedFile>();
/** The subject that the preview's benchmark came from, and the env_config that its task gave. */
let shown: ChoicesOwner = {};

async function check(path: string): Promise<CheckedFile> {
  const { files } = useWorkspace.getState();
  const earlier = cache.get(path);
  if (earlier && isCurrent(earlier, files)) return earlier;
  const analysis = await ask("analyse", path);
  const checked = { ...analysis, inputs: new Map(analysis.reads.map((read) => [read, files.get(read)])) };
  cache.set(path, checked);
  return checked;
}

/** Documents in the folder of `path`, then in those above it. */
function neighboursOf(path: string): string[] {
  const documents = [...useWorkspace.getState().files.keys()].filter((each) => languageOf(each).role === "document");
  return [".", ...ancestorsOf(path)]
    .reverse()
    .flatMap((folder) => documents.filter((each) => dirname(each) === folder))
    .slice(0, MOST_NEIGHBOURS);
}

/** The file to preview while `active` is edited: itself, or the benchmark that it is part of. */
async function chooseSubject(active: string | undefined, current: string | undefined): Promise<string | undefined> {
  if (active === undefined || active === current) return current;
  const { role } = languageOf(active);
  if (role === "document" && (await check(active)).runs) return active;
  if (current !== undefined) {
    const { inputs, diagnostics } = await check(current);
    // A check that failed early has not reached all of its files.
    const mayUse = dirname(current) === dirname(active) && (role !== "model" || hasErrors(diagnostics));
    if (inputs.has(active) || mayUse) return current;
  }
  let sibling: string | undefined;
  for (const neighbour of neighboursOf(active)) {
    const { runs, inputs } = await check(neighbour);
    if (runs && inputs.has(active)) return neighbour;
    if (runs && dirname(neighbour) === dirname(active)) sibling ??= neighbour;
  }
  return role === "model" ? active : (sibling ?? current);
}

function showInPreview(subject: string | undefined, checked: CheckedFile | undefined): void {
  const preview = usePreview.getState();
  const isSameSubject = subject === shown.subject;
  const { benchmark, task } = checked ?? {};
  if (!benchmark) {
    usePreview.setState({ benchmark: isSameSubject ? preview.benchmark : undefined, stale: subject !== undefined });
    shown = isSameSubject ? shown : {};
    return;
  }
  const taskConfig = task && JSON.stringify(task.env_config);
  const isSameTask = isSameSubject && taskConfig === shown.taskConfig;
  const choices = isSameTask ? preview.envConfig : (recallChoices({ subject, taskConfig }) ?? task?.env_config ?? {});
  const { config } = taskForm(benchmark.manifest, choices);
  shown = { subject, taskConfig };
  // What is unchanged keeps its identity, so that the episode on screen carries on.
  usePreview.setState({
    stale: false,
    benchmark,
    envConfig: JSON.stringify(config) === JSON.stringify(preview.envConfig) ? preview.envConfig : config,
  });
}

async function refresh(): Promise<void> {
  const { files, tabs, active } = useWorkspace.getState();
  const earlier = useAnalysis.getState().subject;
  const subject = await chooseSubject(active, earlier !== undefined && files.has(earlier) ? earlier : undefined);
  const checked = new Map<string, CheckedFile>();
  if (subject !== undefined) checked.set(subject, await check(subject));
  for (const path of tabs) if (languageOf(path).role === "document") checked.set(path, await check(path));
  showInPreview(subject, subject === undefined ? undefined : checked.get(subject));
  useAnalysis.setState({ checked, subject, failure: undefined });
  cache = new Map([...cache].filter(([path, file]) => files.has(path) && isCurrent(file, files)));
}

/** Checks the open files after every edit, and keeps the preview on the benchmark that is being edited. */
export function keepChecked(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let edits = 0;
  let isRunning = false;

  async function run(): Promise<void> {
    timer = undefined;
    if (isRunning) return;
    isRunning = true;
    const editsBefore = edits;
    await refresh().catch((error) => {
      usePreview.setState({ stale: true });
      useAnalysis.setState({ failure: messageOf(error) });
    });
    isRunning = false;
    if (edits === editsBefore) useAnalysis.setState({ busy: false });
    else timer ??= setTimeout(run);
  }

  useWorkspace.subscribe(({ files, tabs, active }, before) => {
    if (files === before.files && tabs === before.tabs && active === before.active) return;
    edits++;
    useAnalysis.setState({ busy: true });
    clearTimeout(timer);
    // A manifest is cheap, and its form follows each keystroke.
    const isCostly = files !== before.files && useAnalysis.getState().checked.get(active ?? "")?.kind !== "manifest";
    timer = setTimeout(run, isCostly ? PAUSE_MS : 0);
  });
  usePreview.subscribe(({ benchmark, envConfig }, before) => {
    if (benchmark && (benchmark !== before.benchmark || envConfig !== before.envConfig))
      rememberChoices(shown, envConfig);
  });
  onFilesMoved((moved) => {
    shown = { ...shown, subject: shown.subject && moved(shown.subject) };
  });
  usePacks.subscribe(({ installed }, before) => {
    if (installed === before.installed) return;
    cache.clear();
    edits++;
    useAnalysis.setState({ busy: true });
    run();
  });
  run();
}
