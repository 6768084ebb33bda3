import { chooseAuditFile, useAudit } from "../audit/audit-store.ts";
import type { Command } from "../commands/commands.ts";
import { toggleTheme } from "../ui/theme.ts";
import { saveNow } from "../workspace/saving.ts";
import { chooseAndImport, exportWorkspace } from "../workspace/transfer-commands.ts";
import { closeTab, focusFile, useWorkspace } from "../workspace/workspace-store.ts";
import { showDialog, toggleFiles } from "./layout-store.ts";

/** Runs `action` on the tab that is `step` places from the active one. */
function withTab(step: number, action: (path: string) => void): () => void {
  return () => {
    const { tabs, active } = useWorkspace.getState();
    if (active !== undefined) action(tabs[(tabs.indexOf(active) + step + tabs.length) % tabs.length]);
  };
}

export const APP_COMMANDS: Command[] = [
  { title: "Open the gallery and templates", shortcut: "Alt+G", run: () => showDialog("gallery") },
  { title: "Go to a file", shortcut: "Mod+P", run: () => showDialog("files") },
  { title: "New file", shortcut: "Alt+N", run: () => showDialog("new-file") },
  { title: "Import files or a zip", run: () => chooseAndImport() },
  { title: "Import a folder", run: () => chooseAndImport({ webkitdirectory: true }) },
  { title: "Export a zip", run: exportWorkspace },
  { title: "Share a link", run: () => showDialog("share") },
  { title: "Verify a receipt or an audit bundle", run: chooseAuditFile },
  {
    title: "Return to the verified file",
    run: () => (useAudit.getState().file ? useAudit.setState({ isOpen: true }) : chooseAuditFile()),
  },
  { title: "Focus the editor", shortcut: "Alt+0", run: withTab(0, focusFile) },
  { title: "Next tab", shortcut: "Alt+PageDown", run: withTab(1, focusFile) },
  { title: "Previous tab", shortcut: "Alt+PageUp", run: withTab(-1, focusFile) },
  { title: "Close the tab", shortcut: "Alt+W", run: withTab(0, closeTab) },
  { title: "Show or hide the files", shortcut: "Mod+B", run: toggleFiles },
  { title: "Switch between light and dark", run: toggleTheme },
  { title: "Save now", shortcut: "Mod+S", run: saveNow },
  { title: "Show all commands", shortcut: "Mod+K", run: () => showDialog("commands") },
];
