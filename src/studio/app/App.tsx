import type { ReactNode } from "react";
import { useCommands } from "../commands/commands.ts";
import { Packs } from "../packs/Packs.tsx";
import { DropZone } from "../workspace/DropZone.tsx";
import { SavingNotices } from "../workspace/SavingNotices.tsx";
import { APP_COMMANDS } from "./app-commands.ts";
import { Columns } from "./Columns.tsx";
import { Dialogs } from "./Dialogs.tsx";
import { useLayout } from "./layout-store.ts";
import { TitleBar } from "./TitleBar.tsx";
import { Toasts } from "./Toasts.tsx";

export function App(): ReactNode {
  const isNarrow = useLayout((state) => state.isNarrow);
  useCommands(APP_COMMANDS);
  return (
    <div className="app" data-narrow={isNarrow}>
      <TitleBar />
      <SavingNotices />
      <Packs />
      <Columns />
      <Dialogs />
      <DropZone />
      <Toasts />
    </div>
  );
}
