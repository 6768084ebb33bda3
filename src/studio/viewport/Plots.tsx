import { type ReactNode, useMemo, useState } from "react";
import { formatQuantity } from "../../core/format-quantity.ts";
import { usePlayer } from "../preview/player-store.ts";
import type { ClauseInfo } from "../preview/simulation.ts";
import { Tabs } from "../ui/Tabs.tsx";
import { useTheme } from "../ui/theme.ts";
import { Plot, type Series } from "./Plot.tsx";
import "./plots.css";

const TABS = [
  { id: "margins", title: "Margins" },
  { id: "reward", title: "Reward" },
];
/** Readable on both themes' backgrounds. */
const COLORS = ["#3b82f6", "#e8830c", "#14a394", "#e0529c", "#8b6cf0", "#7fa312", "#ef4444", "#8590a3"];

function seriesOf(clauses: readonly ClauseInfo[], tab: string): Series[] {
  const isShown = (clause: ClauseInfo): boolean =>
    tab === "reward"
      ? clause.role === "reward" && clause.kind === "term"
      : clause.role !== "reward" && clause.kind === "condition" && clause.isLeaf;
  const own = [...clauses.entries()]
    .filter(([, clause]) => isShown(clause))
    .map(
      ([place, { label, unit }]): Omit<Series, "color"> => ({
        id: place,
        label,
        unit,
        read: (row) => row.values[place],
      }),
    );
  if (tab === "reward") own.unshift({ id: -1, label: "reward of the step", unit: "", read: (row) => row.reward });
  return own.map((series, place) => ({ ...series, color: COLORS[place % COLORS.length] }));
}

/** Clause margins or reward terms over the episode. The legend shows the step on screen, and switches lines off. */
export function Plots(): ReactNode {
  const [tab, setTab] = useState(TABS[0].id);
  const [hidden, setHidden] = useState<string[]>([]);
  const theme = useTheme((state) => state.theme);
  const clauses = usePlayer((state) => state.showing?.info.clauses);
  const row = usePlayer(({ showing }) => showing?.rows[showing.current.step]);
  const series = useMemo(() => seriesOf(clauses ?? [], tab), [clauses, tab]);
  const drawn = useMemo(() => series.filter(({ label }) => !hidden.includes(label)), [series, hidden]);
  const toggle = (label: string): void =>
    setHidden(hidden.includes(label) ? hidden.filter((each) => each !== label) : [...hidden, label]);
  return (
    <div className="viewport-plots">
      <Plot key={theme} series={drawn} />
      <div className="viewport-legend">
        <Tabs label="Plot" tabs={TABS} selected={tab} onSelect={setTab} />
        <ul aria-label="Plotted values">
          {series.map(({ id, label, unit, color, read }) => (
            <li key={id}>
              <button
                type="button"
                className="row choice"
                aria-pressed={!hidden.includes(label)}
                title={label}
                onClick={() => toggle(label)}
              >
                <i style={{ background: color }} />
                <span className="grow truncate">{label}</span>
                <span className="mono">{row && formatQuantity(read(row), unit)}</span>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
