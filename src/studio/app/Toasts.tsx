import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { dismissToast, useToasts } from "../ui/toasts.ts";

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts stack">
      {toasts.map(({ tone, message }) => (
        <Notice
          key={message}
          tone={tone}
          actions={<IconButton icon={X} label="Dismiss" onClick={() => dismissToast(message)} />}
        >
          {message}
        </Notice>
      ))}
    </div>
  );
}
