import { Fragment, type ReactNode } from "react";

/** `text`, which may wrap after each of the characters in `marks`. */
export function breakAfter(text: string, marks: string): ReactNode {
  return text.split(new RegExp(`(?<=[${marks}])`)).map((part, place) => (
    <Fragment key={place}>
      {part}
      <wbr />
    </Fragment>
  ));
}
