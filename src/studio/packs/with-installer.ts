import { attempt } from "../ui/toasts.ts";

/** The code that installs loads on first use. */
export function withInstaller(action: (installer: typeof import("./installer.ts")) => unknown): Promise<void> {
  return attempt(async () => action(await import("./installer.ts")));
}
