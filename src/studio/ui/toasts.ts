import { create } from "zustand";
import { messageOf } from "../../core/error.ts";
import type { Tone } from "./feedback.tsx";

const SHOWN_MS = 6000;

interface Toast {
  tone: Tone;
  message: string;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToast(message: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.message !== message) }));
}

/** Good news goes away by itself; warnings and failures stay until they are dismissed. */
export function toast(tone: Tone, message: string): void {
  dismissToast(message);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { tone, message }] }));
  if (tone === "good" || tone === "info") setTimeout(() => dismissToast(message), SHOWN_MS);
}

/** Runs something that the user asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    toast("bad", messageOf(error));
  }
}
