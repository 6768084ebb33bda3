import { type ReactNode, useEffect, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatQuantity } from "../../core/format-quantity.ts";
import { type Showing, seekTo, usePlayer } from "../preview/player-store.ts";
import type { Row } from "../preview/simulation.ts";
import { themeColor } from "../ui/theme.ts";

export interface Series {
  id: number;
  label: string;
  unit: string;
  color: string;
  read(row: Row): number;
}

function lastStep(showing = usePlayer.getState().showing): number {
  return Math.max(1, showing?.current.outcome?.steps ?? showing?.info.maxSteps ?? 1);
}

function dataOf(rows: readonly Row[], series: readonly Series[]): uPlot.AlignedData {
  const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return [[...rows.keys()], ...series.map(({ read }) => rows.map((row) => finite(read(row))))];
}

function optionsFor(series: readonly Series[]): uPlot.Options {
  const line = { stroke: themeColor("--border"), width: 1 };
  const axis = {
    stroke: themeColor("--text-muted"),
    font: "10px system-ui",
    grid: line,
    ticks: { show: false },
    gap: 3,
  };
  const zeroColor = themeColor("--text-muted");
  return {
    width: 0,
    height: 0,
    padding: [10, 14, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: () => [0, lastStep()] },
      // A margin changes meaning at zero, so zero is always in view.
      y: { range: (_, least, most) => uPlot.rangeNum(Math.min(least ?? 0, 0), Math.max(most ?? 0, 0), 0.1, true) },
    },
    axes: [
      {
        ...axis,
        size: 20,
        incrs: [1, 2, 5].flatMap((n) => [1, 10, 100, 1e3, 1e4, 1e5].map((power) => n * power)).sort((a, b) => a - b),
      },
      { ...axis, size: 46, space: 20, values: (_, ticks) => ticks.map((tick) => formatQuantity(tick)) },
    ],
    series: [{}, ...series.map(({ color }) => ({ stroke: color, width: 1.5, points: { show: false } }))],
    hooks: {
      drawAxes: [
        (plot) => {
          plot.ctx.fillStyle = zeroColor;
          plot.ctx.fillRect(plot.bbox.left, Math.round(plot.valToPos(0, "y", true)), plot.bbox.width, 1);
        },
      ],
    },
  };
}

/** Lines over the episode's steps, with a playhead. Pressing on it scrubs. */
function mount(element: HTMLElement, series: readonly Series[]): () => void {
  const plot = new uPlot(optionsFor(series), dataOf([], series), element);
  const playhead = plot.over.appendChild(
    Object.assign(document.createElement("div"), { className: "viewport-playhead" }),
  );
  const show = (showing: Showing | undefined, before?: Showing): void => {
    if (showing?.rows !== before?.rows || lastStep(showing) !== lastStep(before))
      plot.setData(dataOf(showing?.rows ?? [], series));
    playhead.style.left = `${(100 * (showing?.current.step ?? 0)) / lastStep()}%`;
  };
  const scrub = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    plot.over.setPointerCapture(event.pointerId);
    seekTo(Math.min(lastStep(), Math.round(plot.posToVal(event.offsetX, "x"))));
  };
  plot.over.addEventListener("pointerdown", scrub);
  plot.over.addEventListener("pointermove", scrub);
  const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: element.clientHeight }));
  observer.observe(element);
  show(usePlayer.getState().showing);
  const unsubscribe = usePlayer.subscribe((state, before) => show(state.showing, before.showing));
  return () => {
    unsubscribe();
    observer.disconnect();
    plot.destroy();
  };
}

export function Plot({ series }: { series: readonly Series[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => mount(element.current as HTMLElement, series), [series]);
  return <div ref={element} className="viewport-plot" role="img" aria-label="Plot over the episode's steps" />;
}
