import { type ReactNode, useState } from "react";
import { messageOf } from "../../core/error.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Field, Input } from "../ui/inputs.tsx";

interface PathDialogProps {
  title: string;
  label: string;
  verb: string;
  initial: string;
  /** What it throws is shown, and the dialog stays. */
  onAccept(path: string): unknown;
  onClose(): void;
}

/** Asks for a name or a path. */
export function PathDialog({ title, label, verb, initial, onAccept, onClose }: PathDialogProps): ReactNode {
  const [path, setPath] = useState(initial);
  const [fault, setFault] = useState<string>();
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={async (event) => {
          event.preventDefault();
          try {
            await onAccept(path.trim());
            onClose();
          } catch (error) {
            setFault(messageOf(error));
          }
        }}
      >
        <Field label={label}>
          <Input value={path} onChange={(event) => setPath(event.target.value)} />
        </Field>
        {fault && <Notice tone="bad">{fault}</Notice>}
        <div className="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
