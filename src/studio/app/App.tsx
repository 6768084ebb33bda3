import type { ReactNode } from "react";
import { Panel, Separator } from "react-resizable-panels";
import { useCommands } from "../commands/commands.ts";
import { EditorPane } from "../editor/EditorPane.tsx";
import { Packs } from "../packs/Packs.tsx";
import { DropZone } from "../workspace/DropZone.tsx";
import { Explorer } from "../workspace/Explorer.tsx";
import { SavingNotices } from "../workspace/SavingNotices.tsx";
import { APP_COMMANDS } from "./app-commands.ts";
import { Dialogs } from "./Dialogs.tsx";
import { useLayout } from "./layout-store.ts";
import { PreviewColumn } from "./PreviewColumn.tsx";
import { Split } from "./Split.tsx";
import { TitleBar } from "./TitleBar.tsx";
import { Toasts } from "./Toasts.tsx";

export function App(): ReactNode {
  const showFiles = useLayout((state) => state.showFiles);
  useCommands(APP_COMMANDS);
  return (
    <div className="app">
      <TitleBar />
      <SavingNotices />
      <Packs />
      <main>
        <Split id="columns" panelIds={showFiles ? ["files", "editor", "preview"] : ["editor", "preview"]}>
          {showFiles && (
            <>
              <Panel id="files" defaultSize={196} minSize={160} maxSize="35%" groupResizeBehavior="preserve-pixel-size">
                <Explorer />
              </Panel>
              <Separator className="separator" aria-label="Width of the files" />
            </>
          )}
          <Panel id="editor" minSize={240}>
            <EditorPane />
          </Panel>
          <Separator className="separator" aria-label="Width of the editor" />
          <Panel id="preview" defaultSize={showFiles ? "46%" : "50%"} minSize={320}>
            <PreviewColumn />
          </Panel>
        </Split>
      </main>
      <Dialogs />
      <DropZone />
      <Toasts />
    </div>
  );
}
