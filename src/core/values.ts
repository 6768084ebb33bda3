export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A key's value, never one that the prototype lends: users may name things `constructor`. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

const LONGEST_QUOTE = 80;

/** A user's value as it is shown in a message: short, on one line, and with its type plain to see. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "a map";
  if (value === null || value === undefined) return "nothing";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}

/** A file's top level without `$schema`, which only tells other editors where its JSON Schema is. */
export function withoutSchemaKey(record: Record<string, unknown>): Record<string, unknown> {
  if (typeof record.$schema !== "string") return record;
  const { $schema: _, ...rest } = record;
  return rest;
}
