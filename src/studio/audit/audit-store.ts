import { create } from "zustand";
import { BenchwrightError } from "../../core/error.ts";
import { attempt } from "../ui/toasts.ts";
import { pickFiles } from "../workspace/dropped-files.ts";
import { MIB, MOST_IMPORTED_BYTES } from "../workspace/import-limits.ts";

/** A receipt or an audit bundle. */
export interface AuditedFile {
  name: string;
  text: string;
}

interface AuditState {
  /** It outlasts its dialog, so that the user can go back to it after watching an episode. */
  file?: AuditedFile;
  /** All that came together with `file`, and itself. */
  files: readonly AuditedFile[];
  isOpen: boolean;
}

export const useAudit = create<AuditState>(() => ({ files: [], isOpen: false }));

function verifyAll(files: readonly AuditedFile[]): void {
  if (files.length > 0) useAudit.setState({ file: files[0], files, isOpen: true });
}

export function verifyText(name: string, text: string): void {
  verifyAll([{ name, text }]);
}

async function readAudited(file: File): Promise<AuditedFile> {
  if (file.size > MOST_IMPORTED_BYTES)
    throw new BenchwrightError(
      "too-large",
      `${file.name} is over ${MOST_IMPORTED_BYTES / MIB} MiB. Use "benchwright verify".`,
    );
  return { name: file.name, text: await file.text() };
}

/** Starts with the largest, since a bundle proves more than its receipt. */
export async function verifyFiles(files: readonly File[]): Promise<void> {
  verifyAll(await Promise.all(files.toSorted((a, b) => b.size - a.size).map(readAudited)));
}

export function chooseAuditFile(): Promise<void> {
  return attempt(async () => verifyFiles((await pickFiles({ accept: ".json" })).map(([, file]) => file)));
}
