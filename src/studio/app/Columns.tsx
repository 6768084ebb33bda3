import { type ReactNode, useEffect, useState } from "react";
import { Panel, Separator } from "react-resizable-panels";
import { EditorPane } from "../editor/EditorPane.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Explorer } from "../workspace/Explorer.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { useLayout } from "./layout-store.ts";
import { PreviewColumn } from "./PreviewColumn.tsx";
import { Split } from "./Split.tsx";

const COLUMNS = [
  { id: "files", title: "Files" },
  { id: "editor", title: "Editor" },
  { id: "preview", title: "Preview" },
];

/** Side by side or, in a narrow window, as tabs. The preview stays mounted throughout, so that its episode carries on. */
export function Columns(): ReactNode {
  const isNarrow = useLayout((state) => state.isNarrow);
  const showFiles = useLayout((state) => state.showFiles) && !isNarrow;
  const [chosen, choose] = useState("preview");
  useEffect(
    () =>
      useWorkspace.subscribe(({ active }, before) => {
        if (active !== before.active) choose((column) => (column === "files" ? "editor" : column));
      }),
    [],
  );
  const tab = isNarrow ? chosen : "preview";
  return (
    <main className="pane">
      {isNarrow && (
        <div className="toolbar">
          <Tabs label="Columns" tabs={COLUMNS} selected={tab} onSelect={choose} />
        </div>
      )}
      {tab === "files" && <Explorer />}
      {tab === "editor" && <EditorPane />}
      <div className="pane" hidden={tab !== "preview"}>
        <Split id="columns" panelIds={COLUMNS.slice(showFiles ? 0 : isNarrow ? 2 : 1).map(({ id }) => id)}>
          {showFiles && (
            <>
              <Panel id="files" defaultSize={196} minSize={160} maxSize="35%" groupResizeBehavior="preserve-pixel-size">
                <Explorer />
              </Panel>
              <Separator className="separator" aria-label="Width of the files" />
            </>
          )}
          {!isNarrow && (
            <>
              <Panel id="editor" minSize={240}>
                <EditorPane />
              </Panel>
              <Separator className="separator" aria-label="Width of the editor" />
            </>
          )}
          <Panel id="preview" defaultSize={showFiles ? "46%" : "50%"} minSize={320}>
            <PreviewColumn />
          </Panel>
        </Split>
      </div>
    </main>
  );
}
