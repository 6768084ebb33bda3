import { lazy, type ReactNode, useEffect } from "react";
import { installCommand, PACKS, type Pack } from "../../files/packs/packs.ts";
import { type Command, useCommands } from "../commands/commands.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice, Progress } from "../ui/feedback.tsx";
import { Lazy } from "../ui/Lazy.tsx";
import { refreshPacks, showPacks, usePacks } from "./packs-store.ts";
import { withInstaller } from "./with-installer.ts";

const PacksDialog = lazy(() => import("./PacksDialog.tsx"));
const COMMANDS: Command[] = [{ title: "Install or remove asset packs", run: () => showPacks(true) }];

/** A diagnostic keeps no details, so the pack is told by the command in its message. */
function useMissingPack(): Pack | undefined {
  return useAnalysis(({ checked }) => {
    const messages = [...checked.values()].flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message));
    return PACKS.find((pack) => messages.some((message) => message.includes(installCommand(pack))));
  });
}

function PackNotice(): ReactNode {
  const installing = usePacks((state) => state.installing);
  const missing = useMissingPack();
  if (installing) {
    const { pack, progress, cancel } = installing;
    return (
      <Notice tone="info" actions={<Button onClick={cancel}>Cancel</Button>}>
        Installing {pack.title}
        <span aria-hidden>{progress ? `: ${progress.files} of ${progress.totalFiles} files.` : "…"}</span>
        {progress?.waitSeconds !== undefined && ` The server asks for a wait of ${Math.ceil(progress.waitSeconds)} s.`}
        <Progress label={`Files of ${pack.title}`} done={progress?.files ?? 0} total={progress?.totalFiles ?? 1} />
      </Notice>
    );
  }
  return (
    missing && (
      <Notice
        tone="warn"
        actions={
          <>
            <Button onClick={() => showPacks(true)}>Use a copy…</Button>
            <Button variant="primary" onClick={() => withInstaller(({ download }) => download(missing))}>
              Install {missing.title}
            </Button>
          </>
        }
      >
        This needs the {missing.title} asset pack: about {missing.megabytes} MB from GitHub, under the {missing.license}{" "}
        licence. It is kept in this browser.
      </Notice>
    )
  );
}

/** Offers a pack that an open file needs, shows its installation, and holds the dialog of all packs. */
export function Packs(): ReactNode {
  const isDialogOpen = usePacks((state) => state.isDialogOpen);
  useCommands(COMMANDS);
  useEffect(() => {
    // Where the browser refuses storage, installing says so.
    const refresh = (): void => void refreshPacks().catch(() => {});
    refresh();
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);
  return (
    <div className="banners">
      <PackNotice />
      <Lazy name="dialog" quiet>
        {isDialogOpen && <PacksDialog />}
      </Lazy>
    </div>
  );
}
