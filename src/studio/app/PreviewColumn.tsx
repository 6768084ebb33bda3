import { lazy, type ReactNode } from "react";
import { Panel, Separator, usePanelRef } from "react-resizable-panels";
import { useAnalysis } from "../language/analysis-store.ts";
import { languageOf } from "../language/languages.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Lazy } from "../ui/Lazy.tsx";
import { attempt } from "../ui/toasts.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { Dock } from "./Dock.tsx";
import { Split } from "./Split.tsx";

const Viewport = lazy(() => import("../viewport/Viewport.tsx"));
const ManifestPreview = lazy(() => import("../manifest-form/ManifestPreview.tsx"));

const DOCK_PERCENT = { short: 40, tall: 74 };

function LoneModelNotice(): ReactNode {
  const subject = useAnalysis((state) => state.subject);
  const hasPicture = usePreview((state) => state.benchmark !== undefined);
  if (subject === undefined || !hasPicture || languageOf(subject).role !== "model") return null;
  const writeSpec = (): Promise<void> =>
    attempt(async () => (await import("../gallery/templates.ts")).writeSpecFor(subject));
  return (
    <Notice tone="info" actions={<Button onClick={writeSpec}>Write a spec</Button>}>
      No spec uses this model yet.
    </Notice>
  );
}

export function PreviewColumn(): ReactNode {
  const active = useWorkspace((state) => state.active);
  const checked = useAnalysis((state) => state.checked.get(active ?? ""));
  const subject = useAnalysis((state) => state.subject);
  // An empty text reads as a manifest, but a spec that has just been cleared keeps its picture.
  const hasFields = Object.keys(checked?.manifest?.env_config_schema ?? {}).length > 0;
  const isManifest = checked?.kind === "manifest" && (active !== subject || hasFields);
  const dock = usePanelRef();

  function toggleHeight(): void {
    const { short, tall } = DOCK_PERCENT;
    dock.current?.resize(`${dock.current.getSize().asPercentage > (short + tall) / 2 ? short : tall}%`);
  }

  return (
    <>
      {isManifest && (
        <Lazy name="task form">
          <ManifestPreview key={active} manifest={checked.manifest} />
        </Lazy>
      )}
      {/* Kept while a manifest is edited, so that runs carry on. */}
      <div className="pane" hidden={isManifest}>
        <Split id="rows" panelIds={["stage", "dock"]} orientation="vertical">
          <Panel id="stage" minSize={160}>
            <section className="pane" aria-label="Preview">
              <Lazy name="viewport">
                <Viewport />
              </Lazy>
              <div className="banners">
                <LoneModelNotice />
              </div>
            </section>
          </Panel>
          <Separator className="separator" aria-label="Height of the preview" />
          <Panel id="dock" panelRef={dock} defaultSize={`${DOCK_PERCENT.short}%`} minSize={34}>
            <Dock onToggleHeight={toggleHeight} />
          </Panel>
        </Split>
      </div>
    </>
  );
}
