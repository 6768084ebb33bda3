import { isRecord } from "../../core/values.ts";
import { keepChecked } from "../language/keep-checked.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";
import { attempt } from "../ui/toasts.ts";
import { mainFile } from "../workspace/main-file.ts";
import { useSaving } from "../workspace/saving.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { fragment, launch } from "./launch.ts";
import { showDialog } from "./layout-store.ts";
import { loadWorkspace, persistOnFirstChange } from "./load-workspace.ts";

const FIRST_BENCHMARK = "drawer-open";
const TABS = `tabs.${launch.folder ?? ""}`;

function keepTabs(): void {
  const earlier = readPreference(TABS);
  if (isRecord(earlier) && Array.isArray(earlier.tabs))
    for (const path of [...earlier.tabs, earlier.active]) if (useWorkspace.getState().files.has(path)) openFile(path);
  useWorkspace.subscribe(({ tabs, active }, before) => {
    if (active !== before.active || tabs.join() !== before.tabs.join()) writePreference(TABS, { tabs, active });
  });
}

/** A new visitor sees a robot at work. A folder on disk gets no file that its owner did not ask for. */
async function openSomething(): Promise<void> {
  const { files, active } = useWorkspace.getState();
  if (active !== undefined) return;
  const main = mainFile(files);
  if (main !== undefined) openFile(main);
  else if (launch.folder === undefined) (await import("../gallery/bundled-benchmarks.ts")).openBundled(FIRST_BENCHMARK);
  else if (!useSaving.getState().failure) showDialog("gallery");
}

/** Loads the workspace and opens what the address asks for, or else what was open last time. */
export async function startStudio(): Promise<void> {
  await loadWorkspace();
  addEventListener("beforeunload", (event) => useSaving.getState().unsaved && event.preventDefault());
  keepTabs();
  if (fragment.has("share"))
    await attempt(async () => (await import("../workspace/import-link.ts")).importLink(fragment));
  await attempt(openSomething);
  if (launch.folder === undefined) persistOnFirstChange();
  keepChecked();
  await attempt(async () => (await import("../doctor/doctor-store.ts")).keepDoctored());
  // Drops and renames must not wait for code from a server that may have stopped by then.
  if (launch.token !== undefined)
    Promise.allSettled([import("../workspace/import-files.ts"), import("../workspace/references/consequences.ts")]);
}
