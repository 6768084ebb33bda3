// Small settings in localStorage. None of them is the user's work, so a browser that refuses them only forgets.
const PREFIX = "benchwright.1.";

export function readPreference(name: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

export function writePreference(name: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The setting lasts until the page closes.
  }
}
