import { taskForm } from "../../manifest/form.ts";
import { leaveReplay, type Showing, usePlayer } from "./player-store.ts";
import { isSameBenchmark } from "./preview-connection.ts";
import { type ClauseReading, type PreviewState, usePreview } from "./preview-store.ts";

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

/** An edit keeps the episode that is being studied: its actions meet the new benchmark, or its start the new policy. */
function followWithReplay({ benchmark, envConfig, policy }: PreviewState, before: PreviewState): void {
  const { replay, showing, playing } = usePlayer.getState();
  const isEdited = benchmark?.digest !== before.benchmark?.digest || envConfig !== before.envConfig;
  if (!replay || (!isEdited && policy === before.policy)) return;
  const { subject, episode } = replay;
  const isOfThis = isSameBenchmark(benchmark, before.benchmark) && isSameBenchmark(benchmark, subject);
  if (benchmark && isOfThis && isEdited) {
    const { file, bundle, digest, manifest } = benchmark;
    // A run's env_config has its defaults filled in, and an edit of one must show.
    const fields = before.benchmark?.manifest.env_config_schema ?? {};
    const given = Object.entries(subject.envConfig).filter(
      ([name, value]) => replay.isEdited || JSON.stringify(value) !== JSON.stringify(fields[name]?.default),
    );
    const { config } = taskForm(manifest, envConfig === before.envConfig ? Object.fromEntries(given) : envConfig);
    const edited = { ...subject, file, bundle, digest, envConfig: config };
    usePlayer.setState({ replay: { ...replay, isEdited: true, subject: edited } });
    return;
  }
  leaveReplay();
  if (isOfThis && typeof episode.seed === "number")
    usePlayer.setState({
      scenario: subject.scenario,
      seed: episode.seed,
      seek: playing ? undefined : showing?.current.step,
    });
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
    usePreview.subscribe((state, before) => {
      if (!isSameBenchmark(state.benchmark, before.benchmark))
        usePlayer.setState({ scenario: 0, seed: 0, seek: undefined, driving: false, lacksReference: false });
      followWithReplay(state, before);
    }),
    () => clearTimeout(timer),
  ];
  return () => {
    for (const end of ends) end();
  };
}
