import { create } from "zustand";
import { readPreference, writePreference } from "./preferences.ts";

type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function currentTheme(): Theme {
  const chosen = readPreference("theme");
  if (chosen === "light" || chosen === "dark") return chosen;
  return systemIsDark.matches ? "dark" : "light";
}

/** Follows the system until the user chooses. The page's tokens change before any subscriber hears. */
export const useTheme = create<{ theme: Theme }>(() => ({ theme: "light" }));

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

export function toggleTheme(): void {
  const theme = useTheme.getState().theme === "dark" ? "light" : "dark";
  writePreference("theme", theme);
  apply(theme);
}

/** A token of `tokens.css` as `#rrggbb`, such as `themeColor("--accent")`. */
export function themeColor(token: `--${string}`): string {
  const color = getComputedStyle(document.documentElement).getPropertyValue(token).trim();
  // The build shortens #ffffff to #fff.
  return color.length === 4 ? color.replace(/\w/g, "$&$&") : color;
}

apply(currentTheme());
systemIsDark.addEventListener("change", () => apply(currentTheme()));
