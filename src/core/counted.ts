/** For nouns whose plural adds an s. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "1 error" and "2 warnings". A severity that none has is left out. */
export function countBySeverity(findings: readonly { severity: string }[]): string[] {
  return (["error", "warning"] as const).flatMap((kind) => {
    const { length } = findings.filter(({ severity }) => severity === kind);
    return length === 0 ? [] : counted(length, kind);
  });
}
