import { printable } from "../../core/format-diagnostic.ts";
import { formatTable, printResult } from "../output.ts";

export type Row = Record<string, string | number | boolean | object | undefined>;

/** Enough of a digest to tell it from others. `--json` has it whole. */
const DIGEST = /\b([0-9a-f]{12})[0-9a-f]{52}$/;

function formatCell(value: Row[string]): string {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  return printable(text.replace(DIGEST, "$1")) || "-";
}

/** A table with a column for each key of the rows. */
export function formatRecords(key: string, rows: Row[]): string {
  if (rows.length === 0) return `No ${key.replaceAll("_", " ")}.`;
  return formatTable([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(formatCell))]);
}

/** Prints `{[key]: rows}`, or their table. */
export function printRecords(key: string, rows: Row[], json: boolean | undefined): void {
  printResult({ [key]: rows }, json, () => formatRecords(key, rows));
}
