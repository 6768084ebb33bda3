import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { dropSecondClick } from "../ui/second-click.ts";

interface ConfirmProps {
  yes: string;
  no: string;
  variant?: "primary" | "danger";
  onAnswer(isYes: boolean): void;
  children: ReactNode;
}

/** A question in place of the button that raised it. The focus goes to "no", so that a held Enter spends nothing. */
export function Confirm({ yes, no, variant = "primary", onAnswer, children }: ConfirmProps): ReactNode {
  const refusal = useRef<HTMLButtonElement>(null);
  useEffect(() => refusal.current?.focus(), []);
  return (
    <div className="stack" onClickCapture={dropSecondClick}>
      <Notice tone="warn">{children}</Notice>
      <div className="row end">
        <Button ref={refusal} onClick={() => onAnswer(false)}>
          {no}
        </Button>
        <Button variant={variant} onClick={() => onAnswer(true)}>
          {yes}
        </Button>
      </div>
    </div>
  );
}
