// The previewed benchmark's parameters outlive a reload. They end with the tab, so that none is forgotten there for days.
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { launch } from "../app/launch.ts";

/** A previewed file, and the env_config that it gives if it is a task. */
export interface ChoicesOwner {
  subject?: string;
  taskConfig?: string;
}

const kept = create<{ owner?: ChoicesOwner; choices?: EnvConfig }>()(
  persist(() => ({}), {
    name: `benchwright.1.parameters.${launch.id ?? ""}`,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function rememberChoices(owner: ChoicesOwner, choices: EnvConfig): void {
  kept.setState({ owner, choices });
}

export function recallChoices({ subject, taskConfig }: ChoicesOwner): EnvConfig | undefined {
  const { owner, choices } = kept.getState();
  return owner?.subject === subject && owner?.taskConfig === taskConfig ? choices : undefined;
}
