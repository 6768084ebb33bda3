import cliProgress from "cli-progress";
import { printable } from "../core/format-diagnostic.ts";
import type { PracticeProgress } from "../runs/practice.ts";

const { Format, SingleBar } = cliProgress;

/** In a log file, such as a cluster job's, the bar is a line at this interval. */
const LOG_LINE_MS = 30_000;
const CLEAR_LINE = process.stderr.isTTY ? "\r\x1b[K" : "";

export function printNote(message: string): void {
  process.stderr.write(`${CLEAR_LINE}${printable(message)}\n`);
}

/** Shows on standard error what scripts print, and a bar with the time left. */
export function createProgress(): { show(progress: PracticeProgress, label?: string): void; stop(): void } {
  const bar = new SingleBar({
    format(options, { eta }, { finished, all, label }) {
      const left = eta > 0 ? `, ${Format.TimeFormat(eta, options, 1)} left` : "";
      return `${Format.BarFormat(finished / all, options)} ${finished}/${all} episodes${left}  ${label}`;
    },
    stream: process.stderr,
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    // Cells differ in speed, so the rate is taken over many episodes.
    etaBuffer: 1000,
    // Cutting lines leaves no terminal mode behind after a kill.
    linewrap: true,
    clearOnComplete: process.stderr.isTTY,
    gracefulExit: false,
    noTTYOutput: true,
    notTTYSchedule: LOG_LINE_MS,
  });
  const quietUntil = performance.now() + (process.stderr.isTTY ? 0 : LOG_LINE_MS);
  let played = 0;
  return {
    show({ finished, total, episode, logs, reused }, label = "") {
      for (const line of logs.flatMap((log) => log.split("\n")))
        printNote(`[${label}${label && ", "}seed ${episode.seed}] ${line}`);
      if (reused || performance.now() < quietUntil) return;
      const payload = { finished, all: total, label: printable(label) };
      // The time left goes by what is played, since a stored episode takes none.
      if (played++ === 0) bar.start(total - finished + 1, 1, payload);
      bar.setTotal(played + total - finished);
      bar.update(played, payload);
    },
    stop: () => bar.stop(),
  };
}
