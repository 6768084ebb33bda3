import { leaveReplay, type Showing, usePlayer } from "./player-store.ts";
import { isSameBenchmark } from "./preview-connection.ts";
import { type ClauseReading, usePreview } from "./preview-store.ts";

/** The editor redraws its margins for each change. */
const PUBLISH_EVERY_MS = 120;

/** Whether the clauses on screen are those of the text in the editor. */
export function showsEditedText(showing: Showing): boolean {
  return showing.subject.digest === usePreview.getState().benchmark?.digest;
}

function readingsOf(showing: Showing | undefined): ClauseReading[] {
  if (!showing || !showsEditedText(showing)) return [];
  const { values, holds } = showing.rows[showing.current.step];
  return showing.info.clauses.flatMap(({ path, unit, kind, role }, place) =>
    kind === "range" || (role === "event" && kind === "term")
      ? []
      : [{ path, unit, value: values[place], holds: kind === "term" ? undefined : holds[place] }],
  );
}

/** Publishes the readings of the frame on screen, and follows the editor to another benchmark. Returns its end. */
export function linkToEditor(): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const publish = (): void => {
    timer = undefined;
    usePreview.setState({ readings: readingsOf(usePlayer.getState().showing) });
  };
  const ends = [
    usePlayer.subscribe((state, before) => {
      if (state.showing !== before.showing) timer ??= setTimeout(publish, PUBLISH_EVERY_MS);
    }),
    usePreview.subscribe(({ benchmark, envConfig, policy }, before) => {
      if (!isSameBenchmark(benchmark, before.benchmark))
        usePlayer.setState({ scenario: 0, seed: 0, seek: undefined, driving: false, lacksReference: false });
      const isEdited = benchmark?.digest !== before.benchmark?.digest;
      if (isEdited || envConfig !== before.envConfig || policy !== before.policy) leaveReplay();
    }),
    () => clearTimeout(timer),
  ];
  return () => {
    for (const end of ends) end();
  };
}
