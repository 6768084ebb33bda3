import { type ReactNode, useState } from "react";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { Badge } from "../ui/feedback.tsx";
import { ConfigPreview } from "./ConfigPreview.tsx";

/** Stands beside a manifest that is being edited. `manifest` is absent while its text has errors. */
export default function ManifestPreview({ manifest }: { manifest: Manifest | undefined }): ReactNode {
  const [lastValid, setLastValid] = useState(manifest);
  const [choices, setChoices] = useState<EnvConfig>({});
  if (manifest && manifest !== lastValid) setLastValid(manifest);
  return (
    <section className="pane dock" aria-label="Task form">
      <div className="toolbar">
        <h2 className="heading grow">Task form</h2>
        {!manifest && lastValid && <Badge tone="warn">Last valid version</Badge>}
      </div>
      {lastValid ? (
        <div className="pane-body">
          <ConfigPreview manifest={lastValid} value={choices} onChange={setChoices} />
        </div>
      ) : (
        <p className="empty">The form appears once the manifest is valid.</p>
      )}
    </section>
  );
}
