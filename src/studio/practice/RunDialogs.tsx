import { type ReactNode, useState } from "react";
import { counted } from "../../core/counted.ts";
import { decodeText } from "../../files/file-source.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { download } from "../ui/download.ts";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { type Run, titleOf } from "./run.ts";
import { deleteRun, renameRun } from "./runs-store.ts";

const LONGEST_NAME = 80;
const MOST_SHOWN_BYTES = 1 << 20;

interface RunDialogProps {
  run: Run;
  onClose(): void;
}

export function RenameDialog({ run, onClose }: RunDialogProps): ReactNode {
  const [name, setName] = useState(run.name);
  return (
    <Dialog title="Name the run" width={380} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          attempt(() => renameRun(run.id, name.trim()));
          onClose();
        }}
      >
        <Field label="Name">
          <Input
            value={name}
            maxLength={LONGEST_NAME}
            onChange={({ target }) => setName(target.value)}
            onFocus={({ target }) => target.select()}
          />
        </Field>
        <div className="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={name.trim() === ""}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export function DeleteDialog({ run, onClose }: RunDialogProps): ReactNode {
  function confirm(): void {
    attempt(() => deleteRun(run.id));
    onClose();
  }
  return (
    <Dialog title="Delete the run" width={380} onClose={onClose}>
      <p>
        Delete “{titleOf(run)}” with its {counted(run.result.episodes.length, "episode")}? This cannot be undone.
      </p>
      <div className="row end">
        <Button onClick={onClose}>Keep it</Button>
        <Button variant="danger" onClick={confirm}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}

/** The benchmark's files, then the policy's, each with its entry first. */
export function filesOf({ bundle, policyFiles }: Run): { label: string; path: string; bytes: Uint8Array }[] {
  return Object.entries({ Benchmark: bundle, Policy: policyFiles }).flatMap(([part, holder]) =>
    [...(holder?.files ?? [])]
      .sort(([a], [b]) => Number(b === holder?.entry) - Number(a === holder?.entry) || a.localeCompare(b))
      .map(([path, bytes]) => ({ label: `${part}: ${path}`, path, bytes })),
  );
}

export function TextDialog({ run, onClose }: RunDialogProps): ReactNode {
  const files = filesOf(run);
  const [place, setPlace] = useState(0);
  const { path, bytes } = files[place];
  const isText = bytes.length <= MOST_SHOWN_BYTES && !bytes.includes(0);
  return (
    <Dialog title={`What ${run.name} ran`} width={920} onClose={onClose}>
      <div className="row">
        <Select aria-label="File" value={place} onChange={({ target }) => setPlace(Number(target.value))}>
          {files.map(({ label }, each) => (
            <option key={label} value={each}>
              {label}
            </option>
          ))}
        </Select>
        <span className="grow" />
        <Button onClick={() => download(path.replace(/.*\//, ""), bytes)}>Download</Button>
      </div>
      {isText ? (
        <pre>{decodeText(bytes)}</pre>
      ) : (
        <p className="muted">This file of {counted(bytes.length, "byte")} is not shown here. Download it to open it.</p>
      )}
    </Dialog>
  );
}
