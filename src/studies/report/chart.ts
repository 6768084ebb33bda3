// A sweep's curve as SVG, so that the report needs no script.
import { nice, ticks } from "d3-array";
import { ln } from "../../math/portable.ts";
import type { StudyCurve } from "../curves.ts";
import { showValue } from "../study.ts";
import { inOneLine, isRate, showEstimate } from "../wording.ts";
import { html, type Markup } from "./markup.ts";

const [WIDTH, HEIGHT] = [480, 280];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 464, 12, 232];
/** Between the plot's sides and its outer points. */
const INSET = 28;
const LETTER_WIDTH = 7;
const LONGEST_LABEL = 14;
/** Points that span this ratio or more get a logarithmic axis. */
const WIDE_RATIO = 100;
const COLOURS = 6;
const MARKS = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "m-3.5-3.5h7v7h-7z",
  "m0-5l5 9h-10z",
  "m0-5l5 5-5 5-5-5z",
  "m0 5l5-9h-10z",
];

function rounded(position: number): number {
  return Number(position.toFixed(1));
}

function mark(series: number, x: number, y: number): Markup {
  return html`<path class="mark" d="M${x} ${y}${MARKS[series % MARKS.length]}"/>`;
}

function acrossAxis(values: readonly unknown[]): { xs: number[]; isNumeric: boolean; isLog: boolean } {
  const numbers = values.filter((value) => typeof value === "number");
  const isNumeric = numbers.length === values.length;
  const isLog = isNumeric && numbers.length > 2 && numbers[0] > 0 && Math.max(...numbers) >= WIDE_RATIO * numbers[0];
  const places = isLog ? numbers.map((value) => ln(value)) : isNumeric ? numbers : [...values.keys()];
  const scale = (RIGHT - LEFT - 2 * INSET) / (Math.max(...places) - places[0]);
  return { xs: places.map((place) => rounded(LEFT + INSET + (place - places[0]) * scale)), isNumeric, isLog };
}

/** Those that fit beside the one before. */
function acrossLabels(values: readonly unknown[], xs: number[]): Markup[] {
  let taken = 0;
  return values.flatMap((value, index) => {
    const letters = [...showValue(value)];
    const half = (Math.min(letters.length, LONGEST_LABEL) * LETTER_WIDTH) / 2;
    if (xs[index] - half < taken) return [];
    taken = xs[index] + half + LETTER_WIDTH;
    const label = letters.length > LONGEST_LABEL ? [...letters.slice(0, LONGEST_LABEL - 1), "…"] : letters;
    return html`<text x="${xs[index]}" y="${BOTTOM + 20}" text-anchor="middle">${label}</text>`;
  });
}

export function curveFigure({ label, parameter, metric, values, series }: StudyCurve): Markup {
  const heights = series.flatMap(({ points }) =>
    points.flatMap(({ value, ci }) => (value === null ? [] : [value, ...(ci ?? [])])),
  );
  const inPerCent = isRate(metric, heights);
  const [least, most] = inPerCent || heights.length === 0 ? [0, 1] : [Math.min(...heights), Math.max(...heights)];
  const [low, high] = least === most ? [least - 1, most + 1] : nice(least, most, 5);
  const yOf = (value: number): number => rounded(BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP));
  const { xs, isNumeric, isLog } = acrossAxis(values);
  const grid = ticks(low, high, 5).map(
    (value) =>
      html`<path class="grid" d="M${LEFT} ${yOf(value)}H${RIGHT}"/><text x="${LEFT - 8}" y="${yOf(value) + 4}" text-anchor="end">${inPerCent ? `${Math.round(100 * value)}%` : value}</text>`,
  );
  const lines = series.map(({ policy, points }, place) => {
    // Side by side, or equal values would hide each other.
    const shift = (place - (series.length - 1) / 2) * Math.min(6, INSET / series.length);
    const drawn = points.map((point, index) => {
      if (point.value === null) return undefined;
      const [x, y] = [rounded(xs[index] + shift), yOf(point.value)];
      const before = isNumeric ? (points[index - 1]?.value ?? null) : null;
      return html`<g><title>${policy}, ${parameter} = ${showValue(values[index])}: ${inOneLine(showEstimate(point, metric))}</title>${[
        before !== null && html`<path class="line" d="M${rounded(xs[index - 1] + shift)} ${yOf(before)}L${x} ${y}"/>`,
        point.ci !== null && html`<path class="interval" d="M${x} ${yOf(point.ci[0])}V${yOf(point.ci[1])}"/>`,
        mark(place, x, y),
      ]}</g>`;
    });
    return html`<g class="series-${place % COLOURS}">${drawn}</g>`;
  });
  const legend = series.map(
    ({ policy }, place) =>
      html`<li><svg class="series-${place % COLOURS}" width="12" height="12" aria-hidden="true">${mark(place, 6, 6)}</svg> ${policy}</li>`,
  );
  return html`<figure><figcaption><b>${label}</b>: ${metric}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${metric} against ${parameter}">${grid}${acrossLabels(values, xs)}${lines}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${parameter}${isLog && " (log scale)"}</text></svg>
<ul class="legend">${legend}</ul></figure>\n`;
}
