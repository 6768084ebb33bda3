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

/** The file outlasts its dialog, so that the user can go back to it after watching an episode. */
export const useAudit = create<{ file?: AuditedFile; isOpen: boolean }>(() => ({ isOpen: false }));

export function verifyText(name: string, text: string): void {
  useAudit.setState({ file: { name, text }, isOpen: true });
}

export async function verifyFile(file: File): Promise<void> {
  if (file.size > MOST_IMPORTED_BYTES)
    throw new BenchwrightError(
      "too-large",
      `${file.name} is over ${MOST_IMPORTED_BYTES / MIB} MiB. Use "benchwright verify".`,
    );
  verifyText(file.name, await file.text());
}

export async function isOfficialFile(file: File): Promise<boolean> {
  return (
    /\.json$/i.test(file.name) &&
    file.size <= MOST_IMPORTED_BYTES &&
    /"kind":\s*"(receipt|audit-bundle)"/.test(await file.text())
  );
}

export function chooseAuditFile(): Promise<void> {
  return attempt(async () => {
    const [chosen] = await pickFiles({ accept: ".json" });
    if (chosen) await verifyFile(chosen[1]);
  });
}
