import type { ReactNode } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Lazy } from "../ui/Lazy.tsx";
import { Dock } from "./Dock.tsx";
import { Viewport } from "./panels.ts";
import { Toasts } from "./Toasts.tsx";

export function App(): ReactNode {
  return (
    <div className="app">
      <main>
        <Group>
          <Panel defaultSize="48%" />
          <Separator className="separator" />
          <Panel>
            <Group orientation="vertical">
              <Panel defaultSize="58%">
                <section className="pane stage" aria-label="Preview">
                  <Lazy name="viewport">
                    <Viewport />
                  </Lazy>
                </section>
              </Panel>
              <Separator className="separator" />
              <Panel>
                <Dock />
              </Panel>
            </Group>
          </Panel>
        </Group>
      </main>
      <Toasts />
    </div>
  );
}
