import { useEffect } from "react";
import { create } from "zustand";
import { attempt } from "../ui/toasts.ts";

/** Something that the palette lists and a shortcut may run. */
export interface Command {
  title: string;
  /** Such as `Mod+Shift+P`, `Alt+1` or `Space`. `Mod` is ⌘ on a Mac and Ctrl elsewhere. */
  shortcut?: string;
  run(): unknown;
}

export const useCommandList = create<{ commands: Command[] }>(() => ({ commands: [] }));

/** Offers `commands` while the component is mounted. Keep the array's identity stable. */
export function useCommands(commands: readonly Command[]): void {
  useEffect(() => {
    useCommandList.setState((state) => ({ commands: [...state.commands, ...commands] }));
    return () =>
      useCommandList.setState((state) => ({ commands: state.commands.filter((each) => !commands.includes(each)) }));
  }, [commands]);
}

const IS_MAC = /Mac|iPad/.test(navigator.userAgent);
/** The palette also opens as it does in VS Code. */
const SYNONYMS: Record<string, string> = { "Mod+Shift+P": "Mod+K", F1: "Mod+K" };
/** These have a use for every plain key. */
const TYPED_IN = "input:not([type=range], [type=checkbox]), select, textarea, [role=treeitem], .monaco-editor";
/** These have a use for Space. */
const PRESSED = "button, summary, [type=checkbox]";

export function describeShortcut(shortcut: string): string {
  return IS_MAC
    ? shortcut.replace("Mod+", "⌘").replace("Alt+", "⌥").replace("Shift+", "⇧")
    : shortcut.replace("Mod", "Ctrl");
}

function shortcutOf(event: KeyboardEvent): string {
  // With ⌥, or on a layout that is not Latin, the character is not the one printed in the shortcut.
  const key = /^[!-~]+$/.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "");
  return [
    (IS_MAC ? event.metaKey : event.ctrlKey) && "Mod",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
    key.length === 1 ? key.toUpperCase() : key,
  ]
    .filter(Boolean)
    .join("+");
}

/** A shortcut without Mod or Alt yields to a focused control that has a use for the key. */
export function runShortcut(event: KeyboardEvent): void {
  // A browser's autofill sends key events that have no key.
  if (!event.key || document.querySelector("dialog[open]")) return;
  const pressed = shortcutOf(event);
  const shortcut = SYNONYMS[pressed] ?? pressed;
  const takers = shortcut === "Space" ? `${TYPED_IN}, ${PRESSED}` : TYPED_IN;
  const isPlain = !/^(Mod|Alt)\+/.test(shortcut);
  if (isPlain && (event.target as Element).closest(takers)) return;
  const command = useCommandList.getState().commands.find((each) => each.shortcut === shortcut);
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  attempt(command.run);
}
