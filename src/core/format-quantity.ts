/** Three significant digits, without an exponent for the sizes that robots have. */
export function formatQuantity(value: number, unit = ""): string {
  const digits = Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
  return `${digits.replace(/^-/, "−")} ${unit}`.trim();
}
