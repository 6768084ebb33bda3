import { create } from "zustand";
import type { SceneVisuals } from "../../physics/visuals/visuals.ts";
import type { Painting } from "./paint.ts";
import type { Pull, RecordedEpisode, Row, ShownStep, Subject, SubjectInfo } from "./simulation.ts";

/** A finished episode to watch in place of the live one. */
export interface Replay {
  /** Where it comes from, such as "Run 2, episode 7". */
  title: string;
  /** Whether it is a verified episode of an evaluator's. */
  official?: boolean;
  /** Whether `subject` is a later version than the one that it was played on. */
  isEdited?: boolean;
  subject: Subject;
  episode: RecordedEpisode;
}

/** What is on screen. Its parts always belong together. */
export interface Showing {
  subject: Subject;
  info: Omit<SubjectInfo, "scene">;
  scene: SceneVisuals;
  current: ShownStep;
  /** From the start to the furthest step simulated. */
  rows: readonly Row[];
  /** The live episode's seed; a replay has its own. */
  seed: number;
  replay?: Replay;
}

/** The user's wishes, which `player.ts` brings about, and the result. */
interface PlayerState {
  scenario: number;
  seed: number;
  /** Whether the user's hands stand in for the policy. */
  driving: boolean;
  replay?: Replay;
  playing: boolean;
  /** Simulated seconds for each real one. */
  speed: number;
  /** A step to go to. It is cleared on arrival. */
  seek?: number;
  /** While a video is made, the episode on screen goes only to its `step`, and every other wish waits. */
  film?: { step?: number };
  /** Raised to start the episode afresh. */
  restarts: number;
  pull?: Pull;
  sticks?: number[];
  wantsGhosts: boolean;
  wantsPictures: boolean;

  showing?: Showing;
  /** The poses of the solids of `showing` in sampled starts. */
  ghosts?: Float32Array[];
  /** One for each of the views of `showing`. While it moves, they may be of an earlier step. */
  pictures?: { of: ShownStep; paintings: Painting[] };
  /** Whether the benchmark being edited has no reference policy, so that zero stands in for it. */
  lacksReference: boolean;
  loading: boolean;
  /** Why the player has stopped. */
  problem?: string;
}

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10];

export const usePlayer = create<PlayerState>(() => ({
  scenario: 0,
  seed: 0,
  driving: false,
  playing: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  speed: 1,
  restarts: 0,
  wantsGhosts: false,
  wantsPictures: false,
  lacksReference: false,
  loading: false,
}));

export function isAtEnd({ step, outcome }: ShownStep): boolean {
  return outcome?.steps === step;
}

export function observesPictures({ showing }: PlayerState): boolean {
  return showing !== undefined && showing.info.views.length > 0;
}

export function togglePlaying(): void {
  usePlayer.setState(({ playing, showing }) => ({
    playing: !playing,
    ...(!playing && showing && isAtEnd(showing.current) && { seek: 0 }),
  }));
}

export function seekTo(step: number): void {
  usePlayer.setState({ seek: Math.max(0, step), playing: false });
}

export function stepBy(steps: number): void {
  const { seek, showing } = usePlayer.getState();
  seekTo((seek ?? showing?.current.step ?? 0) + steps);
}

export function restart(): void {
  usePlayer.setState(({ restarts }) => ({ restarts: restarts + 1, seek: undefined }));
}

export function chooseSeed(seed: number): void {
  usePlayer.setState({ seed, replay: undefined, seek: undefined });
}

export function nextSeed(): void {
  chooseSeed(usePlayer.getState().seed + 1);
}

export function changeSpeed(notches: number): void {
  usePlayer.setState(({ speed }) => ({ speed: SPEEDS[SPEEDS.indexOf(speed) + notches] ?? speed }));
}

/** Plays a finished episode in the viewport. */
export function playReplay(replay: Replay): void {
  usePlayer.setState({ replay, seek: undefined, playing: !matchMedia("(prefers-reduced-motion: reduce)").matches });
}

export function leaveReplay(): void {
  usePlayer.setState({ replay: undefined, seek: undefined });
}
