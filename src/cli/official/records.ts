import { printable } from "../../document/format-diagnostic.ts";
import { formatTable, printResult } from "../output.ts";

type Row = Record<string, string | number | boolean | undefined>;

/** Prints `{[key]: rows}`, or a table with a column for each key of the rows. */
export function printRecords(key: string, rows: Row[], json: boolean | undefined): void {
  const cell = (value: Row[string]): string => printable(String(value ?? "")) || "-";
  printResult({ [key]: rows }, json, () =>
    rows.length === 0
      ? `No ${key.replaceAll("_", " ")}.`
      : formatTable([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(cell))]),
  );
}
