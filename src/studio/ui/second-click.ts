import type { MouseEvent } from "react";

/** For `onClickCapture`. The second click of a double click lands on whatever the first one put there. */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
