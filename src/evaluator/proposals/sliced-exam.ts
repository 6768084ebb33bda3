// The pre-check's work, inside a simulation process.
import { type LintResult, lintFile } from "../../catalog/lint.ts";
import { openBundle } from "../../catalog/open.ts";
import { withInstalledFiles } from "../../catalog/sources.ts";
import { BenchwrightError } from "../../core/error.ts";
import { checkOpened } from "../../doctor/check.ts";
import { entryFileOf } from "../../doctor/place.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { memorySource, sameBytes } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { Precheck } from "../store/proposals.ts";

const SLICE_MS = 100;

/** A bundle's copy of an installed file comes first, so an altered one would pass for the robot that everyone knows. */
async function findAlteredCopies({ files }: BenchmarkBundle): Promise<Precheck["findings"]> {
  const installed = withInstalledFiles(memorySource(new Map()));
  const message = "It brings its own version of this file, which differs from the installed one.";
  const findings: Precheck["findings"] = [];
  for (const [file, bytes] of files) {
    const original = await installed.read(file);
    if (original && !sameBytes(original, bytes))
      findings.push({ severity: "warning", code: "altered-copy", message, file, line: 0 });
  }
  return findings;
}

/** `lint` and the doctor without its planner, in slices so that others get their turns. */
export class SlicedExam {
  /** What was found before the doctor began, or everything once it has ended. */
  private readonly found: Precheck = { findings: [], trials: [] };
  private readonly startCpu = process.cpuUsage();
  private readonly ended: Promise<true>;
  private sliceEnd = performance.now() + SLICE_MS;
  private onPaused = (): void => {};
  private proceed = (): void => {};

  constructor(
    bundle: BenchmarkBundle,
    envConfig: EnvConfig,
    private readonly limitSeconds: number,
  ) {
    this.ended = this.pause().then(() => this.run(bundle, envConfig));
  }

  async resume(): Promise<Precheck & { isDone: boolean }> {
    const paused = new Promise<false>((resolve) => {
      this.onPaused = () => resolve(false);
    });
    this.sliceEnd = performance.now() + SLICE_MS;
    this.proceed();
    const isDone = await Promise.race([this.ended, paused]);
    return { ...this.found, isDone };
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      this.proceed = resolve;
      this.onPaused();
    });
  }

  private async awaitTurn(): Promise<void> {
    const { user, system } = process.cpuUsage(this.startCpu);
    if (user + system > this.limitSeconds * 1e6)
      throw new BenchwrightError("time-limit", `It took over ${this.limitSeconds} s of CPU time.`);
    if (performance.now() >= this.sliceEnd) await this.pause();
  }

  private async run(bundle: BenchmarkBundle, envConfig: EnvConfig): Promise<true> {
    const { findings, trials } = this.found;
    const note = ({ file, diagnostics }: Pick<LintResult, "file" | "diagnostics">): void => {
      for (const { severity, code, message, line } of diagnostics)
        findings.push({ severity, code, message, file, line });
    };
    findings.push(...(await findAlteredCopies(bundle)));
    if (bundle.provider === "spec") note(await lintFile(memorySource(bundle.files), entryFileOf(bundle)));
    await this.pause();
    const options = { depth: "quick" as const, envConfig, awaitTurn: () => this.awaitTurn() };
    const result = await checkOpened(await openBundle(bundle), undefined, options);
    result.files.forEach(note);
    for (const { benchmark, policy, n_episodes, n_success } of result.trials)
      trials.push({ benchmark, policy, nEpisodes: n_episodes, nSuccess: n_success });
    return true;
  }
}
