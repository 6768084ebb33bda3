import type { ReactNode } from "react";
import { SeverityIcon } from "../ui/feedback.tsx";

export interface ShownFinding {
  severity: string;
  message: string;
  code?: string;
  file?: string;
  line?: number;
}

export function Findings({ findings }: { findings: readonly ShownFinding[] }): ReactNode {
  return (
    <ul className="proposal-findings">
      {findings.map(({ severity, message, code, file, line }) => {
        const place = [file, line && `line ${line}`].filter(Boolean).join(", ");
        return (
          <li key={`${place} ${message}`}>
            <SeverityIcon severity={severity === "error" ? "error" : "warning"} />
            <p className="grow">
              {message} <span className="muted mono">{[place, code && `[${code}]`].filter(Boolean).join(" ")}</span>
            </p>
          </li>
        );
      })}
    </ul>
  );
}
