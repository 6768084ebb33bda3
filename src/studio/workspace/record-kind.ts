/** Which of Benchwright's own records a JSON text is, if any. Its reader decides whether it is a sound one. */
export function recordKind(text: string): "official" | "result" | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  if (/"kind":\s*"(receipt|audit-bundle)"/.test(text)) return "official";
  return ["engine", "digest", "policy", "episodes"].every((key) => text.includes(`"${key}":`)) ? "result" : undefined;
}
