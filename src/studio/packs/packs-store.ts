import { create } from "zustand";
import { packStore } from "#pack-store";
import type { InstallProgress } from "../../files/packs/install.ts";
import { installedPackNames } from "../../files/packs/installed.ts";
import type { Pack } from "../../files/packs/packs.ts";

interface PacksState {
  /** The names of the packs that this browser keeps. */
  installed: readonly string[];
  /** One at a time. */
  installing?: { pack: Pack; progress?: InstallProgress; cancel(): void };
  isDialogOpen: boolean;
}

export const usePacks = create<PacksState>(() => ({ installed: [], isDialogOpen: false }));

/** Another tab may have installed or removed one. */
export async function refreshPacks(): Promise<void> {
  const installed = await installedPackNames();
  if (installed.join() !== usePacks.getState().installed.join()) usePacks.setState({ installed });
}

export function showPacks(isDialogOpen: boolean): void {
  usePacks.setState({ isDialogOpen });
}

export async function removePack(pack: Pack): Promise<void> {
  await packStore.remove(pack);
  await refreshPacks();
}
