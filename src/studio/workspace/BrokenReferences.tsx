import type { ReactNode } from "react";
import { listSome } from "../../core/suggest.ts";
import { Notice } from "../ui/feedback.tsx";
import type { Breakage } from "./references/consequences.ts";

/** Names each file that a change will break. */
export function BrokenReferences({ broken }: { broken: readonly Breakage[] }): ReactNode {
  if (broken.length === 0) return null;
  const targetsOf = (file: string): string[] => broken.flatMap((each) => (each.file === file ? each.target : []));
  return (
    <Notice tone="warn">
      <ul className="broken-references" aria-label="Files that will break">
        {[...new Set(broken.map(({ file }) => file))].map((file) => (
          <li key={file}>
            <strong>{file}</strong> will no longer find {listSome(targetsOf(file))}.
          </li>
        ))}
      </ul>
    </Notice>
  );
}
