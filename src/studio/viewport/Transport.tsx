import { ChartLine, Dices, Eye, Gamepad2, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import { type CSSProperties, type ReactNode, useMemo } from "react";
import { marksOf } from "../preview/marks.ts";
import {
  chooseSeed,
  nextSeed,
  observesPictures,
  restart,
  SPEEDS,
  seekTo,
  stepBy,
  togglePlaying,
  usePlayer,
} from "../preview/player-store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Select } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";
import { toggleDriving, togglePictures, togglePlots } from "./commands.ts";
import { useView } from "./view-store.ts";

/** Past this many, marks would only blur into a bar. */
const MOST_MARKS = 200;

function Marks({ last }: { last: number }): ReactNode {
  const clauses = usePlayer((state) => state.showing?.info.clauses);
  const rows = usePlayer((state) => state.showing?.rows);
  const marks = useMemo(() => marksOf(clauses ?? [], rows ?? []).slice(0, MOST_MARKS), [clauses, rows]);
  return marks.map((mark, place) => {
    const title = `${mark.label}${mark.isEvent ? "" : " has a new value"} at step ${mark.first}`;
    return (
      <button
        key={place}
        type="button"
        className={`viewport-mark ${mark.isEvent ? "event" : "draw"}`}
        style={{ left: `${(100 * mark.first) / last}%`, width: `${(100 * (mark.last - mark.first)) / last}%` }}
        title={title}
        aria-label={title}
        tabIndex={-1}
        onClick={() => seekTo(mark.first)}
      />
    );
  });
}

/** Dragging past the furthest step simulates up to there. */
function Timeline(): ReactNode {
  const showing = usePlayer((state) => state.showing);
  const seek = usePlayer((state) => state.seek);
  const step = showing?.current.step ?? 0;
  const last = Math.max(1, showing?.current.outcome?.steps ?? showing?.info.maxSteps ?? 1);
  const shown = Math.min(seek ?? step, last);
  const seconds = (step * (showing?.info.controlPeriod ?? 0)).toFixed(2);
  const simulated = (showing?.rows.length ?? 1) - 1;
  return (
    <>
      <div className="viewport-track">
        <input
          type="range"
          className="viewport-timeline"
          aria-label="Timeline"
          aria-valuetext={`Step ${shown} of ${last}`}
          style={
            { "--shown": `${(100 * shown) / last}%`, "--simulated": `${(100 * simulated) / last}%` } as CSSProperties
          }
          max={last}
          value={shown}
          onChange={(event) => seekTo(event.target.valueAsNumber)}
        />
        <Marks last={last} />
      </div>
      <span className="viewport-clock mono" style={{ minWidth: `${2 * String(last).length + 1}ch` }}>
        {step}
        <span className="muted">/{last}</span>
      </span>
      <span className="viewport-clock viewport-wide mono muted">{seconds} s</span>
    </>
  );
}

function SeedField(): ReactNode {
  const seed = usePlayer((state) => (state.replay ? undefined : state.seed));
  if (seed === undefined) return null;
  return (
    // The end of an episode would replace what is being typed.
    // biome-ignore lint/a11y/noLabelWithoutControl: NumberInput is the control
    <label className="viewport-seed mono muted" onFocus={() => usePlayer.setState({ playing: false })}>
      <span className="viewport-wide">seed</span>
      <NumberInput
        aria-label="Seed"
        whole
        min={0}
        max={Number.MAX_SAFE_INTEGER}
        value={seed}
        onChange={(chosen) => chosen !== undefined && chooseSeed(chosen)}
      />
    </label>
  );
}

export function Transport(): ReactNode {
  const playing = usePlayer((state) => state.playing);
  const speed = usePlayer((state) => state.speed);
  const driving = usePlayer((state) => state.driving && !state.replay);
  const isEmpty = usePlayer((state) => state.showing === undefined);
  const hasPictures = usePlayer(observesPictures);
  const { showsPlots, showsPictures, filming } = useView();
  return (
    <fieldset className="toolbar viewport-transport" aria-label="Playback" disabled={filming !== undefined}>
      <IconButton icon={playing ? Pause : Play} label={playing ? "Pause" : "Play"} onClick={togglePlaying} />
      <IconButton icon={StepBack} label="Step back" disabled={isEmpty} onClick={() => stepBy(-1)} />
      <IconButton icon={StepForward} label="Step forward" disabled={isEmpty} onClick={() => stepBy(1)} />
      <IconButton icon={RotateCcw} label="Reset" disabled={isEmpty} onClick={restart} />
      <IconButton icon={Dices} label="Next seed" disabled={isEmpty} onClick={nextSeed} />
      <SeedField />
      <Timeline />
      <Select
        aria-label="Speed"
        value={speed}
        onChange={(event) => usePlayer.setState({ speed: Number(event.target.value) })}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </Select>
      <IconButton icon={Gamepad2} label="Drive by hand" pressed={driving} disabled={isEmpty} onClick={toggleDriving} />
      <IconButton icon={ChartLine} label="Plots" pressed={showsPlots} onClick={togglePlots} />
      {hasPictures && (
        <IconButton icon={Eye} label="Show what the policy sees" pressed={showsPictures} onClick={togglePictures} />
      )}
    </fieldset>
  );
}
