import "./editor.css";
import { Download, LayoutGrid } from "lucide-react";
import { basename } from "pathe";
import { lazy, type ReactNode } from "react";
import { showDialog } from "../app/layout-store.ts";
import { Button } from "../ui/Button.tsx";
import { download } from "../ui/download.ts";
import { Lazy } from "../ui/Lazy.tsx";
import { describeSize, isEditable } from "../workspace/contents.ts";
import { FileTabs } from "../workspace/FileTabs.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { Problems } from "./Problems.tsx";

const Editor = lazy(() => import("./Editor.tsx"));

function OpenFile({ path }: { path: string }): ReactNode {
  const opaque = useWorkspace(({ files }) => {
    const bytes = files.get(path);
    return bytes && !isEditable(path, bytes) ? bytes : undefined;
  });
  if (opaque)
    return (
      <div className="empty">
        <p>
          {basename(path)} ({describeSize(opaque.length)}) is binary, or too large to edit here.
        </p>
        <Button icon={Download} onClick={() => download(basename(path), opaque)}>
          Download
        </Button>
      </div>
    );
  return (
    <>
      <Lazy name="editor">
        <Editor path={path} />
      </Lazy>
      <Problems path={path} />
    </>
  );
}

export function EditorPane(): ReactNode {
  const active = useWorkspace((state) => state.active);
  return (
    <section className="pane" aria-label="Editor">
      <FileTabs />
      {active === undefined ? (
        <div className="empty">
          <p>Open a file, or start from a bundled benchmark.</p>
          <Button icon={LayoutGrid} onClick={() => showDialog("gallery")}>
            Open the gallery
          </Button>
        </div>
      ) : (
        <OpenFile path={active} />
      )}
    </section>
  );
}
