import { type ReactNode, useRef, useState } from "react";
import { messageOf } from "../../core/error.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Field, Input } from "../ui/inputs.tsx";
import { dropSecondClick } from "../ui/second-click.ts";

interface PathDialogProps {
  title: string;
  label: string;
  verb: string;
  initial: string;
  /** What it throws is shown, and the dialog stays. */
  onAccept(path: string): unknown;
  onClose(): void;
  /** What to show under the field. */
  children?(path: string): ReactNode;
}

/** Asks for a name or a path. */
export function PathDialog({ title, label, verb, initial, onAccept, onClose, children }: PathDialogProps): ReactNode {
  const [path, setPath] = useState(initial);
  const [fault, setFault] = useState<string>();
  const isBusy = useRef(false);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={async (event) => {
          event.preventDefault();
          if (isBusy.current) return;
          isBusy.current = true;
          try {
            await onAccept(path.trim());
            onClose();
          } catch (error) {
            setFault(messageOf(error));
            isBusy.current = false;
          }
        }}
      >
        <Field label={label}>
          <Input
            value={path}
            onChange={(event) => {
              setPath(event.target.value);
              setFault(undefined);
            }}
          />
        </Field>
        {children?.(path.trim())}
        {fault && <Notice tone="bad">{fault}</Notice>}
        <div className="row end" onClickCapture={dropSecondClick}>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            {verb}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
