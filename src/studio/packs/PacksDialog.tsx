import type { ReactNode } from "react";
import { DEFAULT_ASSETS_URL, PACKS, type Pack } from "../../files/packs/packs.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Badge } from "../ui/feedback.tsx";
import { Field, Input } from "../ui/inputs.tsx";
import { readPreference, writePreference } from "../ui/preferences.ts";
import { attempt } from "../ui/toasts.ts";
import { pickFiles } from "../workspace/dropped-files.ts";
import { removePack, showPacks, usePacks } from "./packs-store.ts";
import { withInstaller } from "./with-installer.ts";

function close(): void {
  showPacks(false);
}

/** Progress and failures show on the page, which a dialog would cover. */
function closeAnd(action: Parameters<typeof withInstaller>[0]): void {
  close();
  withInstaller(action);
}

function choose(pack: Pack, options: Parameters<typeof pickFiles>[0]): void {
  const chosen = pickFiles(options);
  closeAnd(async ({ installChosen }) => installChosen(pack, await chosen));
}

export default function PacksDialog(): ReactNode {
  const installed = usePacks((state) => state.installed);
  return (
    <Dialog title="Asset packs" width={640} onClose={close}>
      {PACKS.map((pack) => (
        <section key={pack.name} className="row" aria-label={pack.title}>
          <div className="grow">
            <strong>{pack.title}</strong> {pack.version}
            <div className="muted">
              About {pack.megabytes} MB, {pack.license} licence
            </div>
          </div>
          {installed.includes(pack.name) ? (
            <>
              <Badge tone="good">Kept in this browser</Badge>
              <Button onClick={() => attempt(() => removePack(pack))}>Remove</Button>
            </>
          ) : (
            <>
              <Button onClick={() => choose(pack, { accept: ".zip" })}>From a zip</Button>
              <Button onClick={() => choose(pack, { webkitdirectory: true })}>From a folder</Button>
              <Button variant="primary" onClick={() => closeAnd(({ download }) => download(pack))}>
                Download
              </Button>
            </>
          )}
        </section>
      ))}
      <Field label="Download from">
        <Input
          type="url"
          placeholder={DEFAULT_ASSETS_URL}
          defaultValue={String(readPreference("assets-url") ?? "")}
          onChange={(event) => writePreference("assets-url", event.target.value)}
        />
      </Field>
      <p className="muted">You can also drop a checkout of a pack's repository, or its zip, anywhere on the page.</p>
    </Dialog>
  );
}
