import { BenchwrightError, toErrorReport } from "../core/error.ts";

/** Puts a command's result on standard output: one JSON document, or text for people. */
export function printResult<T>(result: T, json: boolean | undefined, describe: (result: T) => string): void {
  console.log(json ? JSON.stringify(result, null, 2) : describe(result));
}

/** As `printResult`. Where a file could not be saved the command fails, but its result still shows. */
export function printSavedResult<T>(
  result: T,
  json: boolean | undefined,
  describe: (result: T) => string,
  unsaved: BenchwrightError | undefined,
): void {
  if (!unsaved || !json) printResult(result, json, describe);
  if (unsaved) throw new BenchwrightError(unsaved.code, unsaved.message, { ...unsaved.details, result });
}

export function printFailure(error: unknown, json: boolean): void {
  const report = toErrorReport(error);
  if (json) console.log(JSON.stringify(report, null, 2));
  else console.error(`error: ${report.message}`);
}

/** Rows in aligned columns. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
