import { useState } from "react";
import { taskForm } from "../../manifest/form.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import type { Subject } from "./subject.ts";

const USUAL_EPISODES = 20;

/** What the user sets where no challenge has. */
export interface TaskTerms {
  envConfig: EnvConfig;
  nEpisodes?: number;
  target?: number;
  baseline?: number;
}

/** Starts as `initial`, and starts again whenever `owner` changes. */
function useOwned<T>(owner: string, initial: T): [T, (value: T) => void] {
  const [state, setState] = useState({ owner, value: initial });
  if (state.owner !== owner) setState({ owner, value: initial });
  return [state.owner === owner ? state.value : initial, (value) => setState({ owner, value })];
}

export interface TaskTermsState {
  terms: TaskTerms;
  metric?: string;
  /** Changes whenever the target starts afresh. */
  scale: string;
  change(terms: Partial<TaskTerms>): void;
}

/** A target is a value of one metric of one benchmark, and never passes to another. */
export function useTaskTerms(subject: Subject | undefined): TaskTermsState {
  const isEdited = subject?.kind === "edited";
  const editedName = usePreview((state) => state.benchmark?.summary.name);
  const editedConfig = usePreview((state) => state.envConfig);
  const task = useAnalysis((state) => (isEdited ? state.checked.get(state.subject ?? "")?.task : undefined));
  const [choices, setChoices] = useOwned<EnvConfig>(subject?.id ?? "", {});
  const manifest = subject?.kind === "challenge" ? undefined : subject?.manifest;
  const envConfig = isEdited ? editedConfig : manifest ? taskForm(manifest, choices).config : {};
  const metricOf = (config: EnvConfig): string | undefined => (config.metric as string) ?? manifest?.metric_name;
  const metric = metricOf(envConfig);

  // 1 makes the score the success rate itself. No other metric has a target that goes without saying.
  const usual: Pick<TaskTerms, "target" | "baseline"> =
    task && metricOf(task.env_config) === metric
      ? { target: task.target, baseline: task.baseline }
      : { target: metric === "success_rate" ? 1 : undefined };
  const scale = JSON.stringify([isEdited ? editedName : subject?.id, metric, usual]);
  const [goal, setGoal] = useOwned(scale, usual);
  const [nEpisodes, setEpisodes] = useOwned<number | undefined>(
    `${task?.n_episodes}`,
    task?.n_episodes ?? USUAL_EPISODES,
  );

  function change({ envConfig, ...numbers }: Partial<TaskTerms>): void {
    if (envConfig && isEdited) usePreview.setState({ envConfig });
    else if (envConfig) setChoices(envConfig);
    else if ("nEpisodes" in numbers) setEpisodes(numbers.nEpisodes);
    else setGoal({ ...goal, ...numbers });
  }
  return { terms: { envConfig, nEpisodes, ...goal }, metric, scale, change };
}
