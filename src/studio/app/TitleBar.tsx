import { Check, CircleAlert, Download, LayoutGrid, Link, Moon, PanelLeft, Search, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { describeShortcut } from "../commands/commands.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { toggleTheme, useTheme } from "../ui/theme.ts";
import { useSaving } from "../workspace/saving.ts";
import { exportWorkspace } from "../workspace/transfer-commands.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { launch } from "./launch.ts";
import { showDialog, toggleFiles, useLayout } from "./layout-store.ts";
import logo from "./logo.svg";

function SaveState(): ReactNode {
  const { unsaved, failure, conflicts } = useSaving();
  const isStuck = failure !== undefined || conflicts.length > 0;
  const place = launch.folder === undefined ? "in this browser" : `to ${launch.folder}`;
  return (
    <p className={`row ${isStuck ? "bad" : "muted"}`} data-testid="save-state">
      {isStuck ? <CircleAlert /> : <Check />}
      <span className="truncate">{isStuck ? "Not saved" : `${unsaved ? "Saving" : "Saved"} ${place}`}</span>
    </p>
  );
}

export function TitleBar(): ReactNode {
  const isDark = useTheme((state) => state.theme === "dark");
  const { showFiles, isNarrow } = useLayout();
  const hasFile = useWorkspace((state) => state.active !== undefined);
  return (
    <header className="toolbar title-bar">
      <div className="row">
        <img src={logo} alt="" width={20} height={20} />
        <h1>Benchwright</h1>
        {!isNarrow && <IconButton icon={PanelLeft} label="Show the files" pressed={showFiles} onClick={toggleFiles} />}
        <Button variant="quiet" icon={LayoutGrid} onClick={() => showDialog("gallery")}>
          <span>Gallery</span>
        </Button>
      </div>
      <Button icon={Search} onClick={() => showDialog("commands")}>
        <span className="grow">Commands</span>
        <kbd>{describeShortcut("Mod+K")}</kbd>
      </Button>
      <div className="row end">
        <SaveState />
        <Button variant="quiet" icon={Link} disabled={!hasFile} onClick={() => showDialog("share")}>
          <span>Share</span>
        </Button>
        <IconButton icon={Download} label="Export a zip" onClick={exportWorkspace} />
        <IconButton
          icon={isDark ? Sun : Moon}
          label={`Use the ${isDark ? "light" : "dark"} theme`}
          onClick={toggleTheme}
        />
      </div>
    </header>
  );
}
