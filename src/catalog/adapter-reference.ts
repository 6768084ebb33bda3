/** `file` is empty for an id of Gymnasium's, which stands in `className`. Nothing where it names no adapter. */
export function parseAdapterReference(reference: string): { file: string; className: string } | undefined {
  const envId = /^gymnasium:(.+)$/.exec(reference)?.[1];
  if (envId) return { file: "", className: envId };
  const [, file, className] = /^(.+\.(?:py|m?[jt]s)):([\p{L}_$][\p{L}\p{N}_$]*)$/u.exec(reference) ?? [];
  return file ? { file, className } : undefined;
}
