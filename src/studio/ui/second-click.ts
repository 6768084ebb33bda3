import { type DialogHTMLAttributes, type MouseEvent, useRef } from "react";

/** For `onClickCapture`. The second click of a double click lands on whatever the first one put there. */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Handlers for a dialog. The second click of the double click that opened it neither closes it nor presses anything. */
export function useOpeningClickGuard(onClose: () => void): DialogHTMLAttributes<HTMLDialogElement> {
  const clicks = useRef({ hasOwn: false, isStrayDown: false }).current;
  return {
    onMouseDownCapture(event) {
      clicks.hasOwn ||= event.detail < 2;
      clicks.isStrayDown = !clicks.hasOwn;
      // The first text box keeps the focus.
      if (clicks.isStrayDown) event.preventDefault();
    },
    onClickCapture(event) {
      clicks.isStrayDown = false;
      if (!clicks.hasOwn) dropSecondClick(event);
    },
    // A click on the backdrop cancels between its mousedown and its click event.
    onCancel(event) {
      if (event.target !== event.currentTarget) return;
      if (clicks.isStrayDown) event.preventDefault();
      else onClose();
    },
  };
}
