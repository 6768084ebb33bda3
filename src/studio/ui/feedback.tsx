import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export type Tone = keyof typeof ICONS;

interface BadgeProps {
  /** `official` is only for what an evaluator measured on hidden seeds. */
  tone?: Tone | "neutral" | "official";
  children: ReactNode;
}

export function Badge({ tone = "neutral", children }: BadgeProps): ReactNode {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

interface NoticeProps {
  tone: Tone;
  /** Buttons that do something about it. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, actions, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{children}</div>
      {actions}
    </div>
  );
}

export function SeverityIcon({ severity }: { severity: "error" | "warning" }): ReactNode {
  if (severity === "error") return <CircleAlert className="bad" aria-label="Error" />;
  return <TriangleAlert className="warn" aria-label="Warning" />;
}

export function Progress({ label, done, total }: { label: string; done: number; total: number }): ReactNode {
  return <progress className="progress" aria-label={label} value={done} max={total} />;
}
