import { X } from "lucide-react";
import { type CSSProperties, type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button.tsx";
import { useOpeningClickGuard } from "./second-click.ts";

interface DialogProps {
  title: string;
  /** Pixels. */
  width?: number;
  /** Leaves out the title bar and the padding. */
  bare?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Modal for as long as it is mounted. Its first text box takes the focus. */
export function Dialog({ title, width = 480, bare, onClose, children }: DialogProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const handlers = useOpeningClickGuard(onClose);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLInputElement>("input:not([type])")?.focus();
    // Closing, unlike removal, gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      className="dialog"
      style={{ "--dialog-width": `${width}px` } as CSSProperties}
      aria-label={title}
      closedby="any"
      {...handlers}
    >
      {bare ? (
        children
      ) : (
        <>
          <div className="toolbar">
            <h2 className="grow truncate">{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </div>
          <div className="dialog-body stack">{children}</div>
        </>
      )}
    </dialog>
  );
}
