import { type ReactNode, useEffect, useState } from "react";
import { Notice } from "../ui/feedback.tsx";
import { droppedFiles } from "./dropped-files.ts";
import { importChosen } from "./transfer-commands.ts";

function folderUnder(event: DragEvent): string | undefined {
  return (event.target as Element).closest<HTMLElement>("[data-drop-folder]")?.dataset.dropFolder;
}

/** Takes files that are dropped anywhere on the page. */
export function DropZone(): ReactNode {
  const [hint, setHint] = useState<string>();

  useEffect(() => {
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const folder = folderUnder(event);
      if (event.type === "dragover")
        setHint(folder ? `Drop to add to ${folder}` : "Drop files, folders, zips, results or receipts");
      else if (event.type === "drop" || !event.relatedTarget) setHint(undefined);
      if (event.type === "drop") importChosen(droppedFiles(event.dataTransfer), folder);
    }
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, handle, { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, []);

  return (
    hint && (
      <div className="drop-hint">
        <Notice tone="info">{hint}</Notice>
      </div>
    )
  );
}
