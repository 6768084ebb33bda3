import { isRecord } from "../../core/values.ts";
import { keepChecked } from "../language/keep-checked.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";
import { attempt } from "../ui/toasts.ts";
import { browserStorage } from "../workspace/browser-storage.ts";
import { folderStorage } from "../workspace/folder-storage.ts";
import { mainFile } from "../workspace/main-file.ts";
import { keepSaved, useSaving } from "../workspace/saving.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { fragment, launch } from "./launch.ts";
import { showDialog } from "./layout-store.ts";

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
  await keepSaved(launch.folder === undefined ? browserStorage() : folderStorage(launch.token ?? ""));
  addEventListener("beforeunload", (event) => useSaving.getState().unsaved && event.preventDefault());
  keepTabs();
  if (fragment.has("share"))
    await attempt(async () => (await import("../workspace/import-files.ts")).importLink(fragment));
  await attempt(openSomething);
  keepChecked();
  await attempt(async () => (await import("../doctor/doctor-store.ts")).keepDoctored());
}
