import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { messageOf } from "../../core/error.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { taskForm } from "../../manifest/form.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import type { GetProposalResponse } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { bundleOf } from "../../wire/proposal-files.ts";
import { ask } from "../language/language-client.ts";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { createBrowserPool } from "../practice/browser-pool.ts";
import { playReplay } from "../preview/player-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";

const pool = createBrowserPool(1);

/** Plays a practice episode from the proposal's files, which never enter the workspace. */
async function watch(
  name: string,
  bundle: BenchmarkBundle,
  chosen: EnvConfig,
  kind: "reference" | "random",
): Promise<void> {
  const setup = await ask("setUpRun", bundle, chosen, { kind });
  const { trace, outcome } = await pool.run(setup, { scenario: 0, episode: 0, seed: 0, hidden: false, keep: "states" });
  if (!trace) return;
  playReplay({
    title: `Proposed ${name}, ${kind} policy`,
    subject: { bundle, digest: setup.plan.digest, envConfig: setup.envConfig, scenario: 0 },
    episode: { seed: 0, trace, outcome },
  });
}

/** The task form that it would give, and an episode in the viewport. */
export function ProposalPreview({ review, onShown }: { review: GetProposalResponse; onShown(): void }): ReactNode {
  const { name = "", task } = review.proposal ?? {};
  const manifest: Manifest = JSON.parse(review.manifestJson);
  const [choices, setChoices] = useState<EnvConfig>({});
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const hasReference = review.trials.some(({ policy }) => policy === "reference");

  async function show(): Promise<void> {
    const bundle = bundleOf(review);
    if (!bundle) return;
    setBusy(true);
    const envConfig = task?.envConfig ?? taskForm(manifest, choices).config;
    await watch(name, bundle, envConfig, hasReference ? "reference" : "random").then(onShown, (error) =>
      setFailure(messageOf(error)),
    );
    setBusy(false);
  }

  return (
    <section className="stack" aria-label="Preview of the proposal">
      <h3 className="heading">Preview</h3>
      {!task && <ManifestForm manifest={manifest} value={choices} onChange={setChoices} />}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Button icon={Play} disabled={busy} onClick={show}>
        {busy ? "Playing an episode…" : "Watch an episode"}
      </Button>
    </section>
  );
}
