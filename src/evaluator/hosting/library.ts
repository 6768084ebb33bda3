import { BenchwrightError } from "../../core/error.ts";
import { closest } from "../../core/suggest.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { drawsAlike, runDigest } from "../../env/renderer-facts.ts";
import { lossesOfExtension } from "../../manifest/extension.ts";
import { createSerial } from "../serial.ts";
import type { Bundles } from "../store/bundles.ts";
import type { PinnedTask } from "../store/pinned-task.ts";
import { hostBundle, hostNamed } from "./bundle-benchmark.ts";
import type { HostedBenchmark } from "./hosted.ts";
import type { Simulators } from "./simulators.ts";

interface Entry {
  open(): Promise<HostedBenchmark>;
  opened?: Promise<HostedBenchmark>;
  /** It comes from a file of the operator's, which alone decides what it is. */
  fixed?: boolean;
  members?: Map<string, Entry>;
}

/** How many of the benchmarks that tasks were pinned to stay open, so that an attempt need not validate its own again. */
const MOST_RECENT = 8;

export function checkExtension(served: HostedBenchmark, next: HostedBenchmark): void {
  const losses = lossesOfExtension(served.manifest, next.manifest);
  if (losses.length === 0) return;
  const message = `Tasks written for ${served.summary.name} must keep working, but the new version ${losses.join("; ")}.`;
  throw new BenchwrightError("not-an-extension", message);
}

/** The benchmarks that an evaluator serves. */
export class Library {
  private readonly entries = new Map<string, Entry>();
  private readonly bundleIds = new WeakMap<HostedBenchmark, string>();
  private readonly recent = new Map<string, HostedBenchmark>();
  private readonly publishing = createSerial();

  constructor(
    private readonly simulators: Simulators,
    private readonly bundles: Bundles,
  ) {}

  /** Opens what the operator named, so that a fault in it stops the start. With nothing named, serves the catalogue. */
  async stock(names: readonly string[], adapters: readonly HostedBenchmark[]): Promise<void> {
    if (names.length + adapters.length === 0) {
      const { listBenchmarks } = await import("../../catalog/registry.ts");
      for (const { name } of listBenchmarks()) this.entries.set(name, { open: () => hostNamed(this.simulators, name) });
    }
    for (const given of names) {
      const benchmark = await hostNamed(this.simulators, given, true);
      this.add(benchmark, given !== benchmark.summary.name);
    }
    for (const adapter of adapters) this.add(adapter, true);
    for (const { name, id } of this.bundles.published()) {
      const open = (): Promise<HostedBenchmark> =>
        hostBundle(this.simulators, this.bundles.load(id), { trusted: true });
      if (!this.isFixed(name)) this.entries.set(name, { open });
    }
  }

  /** A caller's name is only ever looked up here, never on disk. */
  async get(name: string): Promise<HostedBenchmark> {
    const names = this.names();
    if (name === "" && names.length !== 1) {
      throw new BenchwrightError("missing-benchmark", `Name a benchmark: this evaluator serves ${names.length}.`);
    }
    const entry = this.entries.get(name || names[0]) ?? (await this.findMember(name));
    if (!entry) {
      const near = closest(name, names);
      const hint = near ? `Did you mean "${near}"?` : "ListBenchmarks names those that it does.";
      throw new BenchwrightError("unknown-benchmark", `This evaluator does not serve ${JSON.stringify(name)}. ${hint}`);
    }
    // A failure is not kept: its asset pack may be installed later.
    entry.opened ??= entry.open().catch((error) => {
      entry.opened = undefined;
      throw error;
    });
    return entry.opened;
  }

  /** Also of those that cannot be opened now. */
  names(): string[] {
    return [...this.entries.keys()];
  }

  isFixed(name: string): boolean {
    return this.entries.get(name)?.fixed ?? false;
  }

  /** Those that can be opened, less the members of a suite that is served. */
  async list(): Promise<HostedBenchmark[]> {
    const listed: HostedBenchmark[] = [];
    for (const name of this.entries.keys()) {
      if (name.includes("/") && this.entries.has(name.split("/")[0])) continue;
      const benchmark = await this.get(name).catch(() => undefined);
      if (benchmark) listed.push(benchmark);
    }
    return listed;
  }

  /** A benchmark that came with a task. */
  bring(bundle: BenchmarkBundle, account: string): Promise<HostedBenchmark> {
    return hostBundle(this.simulators, bundle, { trusted: false, account });
  }

  /** `baseOf` gives the version that the caller means to replace. Without one, any is replaced. See `Bundles.publish` for `alongside`. */
  publish(
    bundle: BenchmarkBundle,
    extend: boolean,
    baseOf: (name: string) => string | undefined,
    alongside?: () => void,
  ): Promise<HostedBenchmark> {
    return this.publishing(async () => {
      const benchmark = await hostBundle(this.simulators, bundle, { trusted: true });
      const { name } = benchmark.summary;
      if (this.isFixed(name)) {
        throw new BenchwrightError("name-taken", `${name} is served from the operator's file; change it there.`);
      }
      if (!extend && this.entries.has(name)) {
        throw new BenchwrightError("name-taken", `${name} is already served. Extend it, or choose another name.`);
      }
      const served = extend ? await this.get(name) : undefined;
      const baseVersion = baseOf(name);
      // A repeat of a call that went through finds its own version served.
      if (served && baseVersion && served.version !== baseVersion && served.version !== benchmark.version) {
        const message = `Another version of ${name} has been published since the one that this was to replace.`;
        throw new BenchwrightError("stale-base", `${message} Nothing was changed.`);
      }
      if (served) checkExtension(served, benchmark);
      this.bundles.publish(name, bundle, alongside);
      this.entries.set(name, { open: async () => benchmark });
      return benchmark;
    });
  }

  /** Stores a benchmark's files for good, and returns their id. An adapter has none. */
  keep(benchmark: HostedBenchmark, broughtBy?: string): string | undefined {
    if (!benchmark.bundle) return undefined;
    const id = this.bundleIds.get(benchmark) ?? this.bundles.save(benchmark.bundle, broughtBy);
    this.bundleIds.set(benchmark, id);
    return this.remember(id, benchmark);
  }

  /** The very benchmark that a task was pinned to, whatever is served under its name now. */
  async reopen(pinned: PinnedTask, account: string): Promise<HostedBenchmark> {
    const { task, digest, engine, revision, renderer, bundleId } = pinned;
    const benchmark = await (bundleId
      ? (this.recent.get(bundleId) ??
        hostBundle(this.simulators, this.bundles.load(bundleId), { trusted: false, account }))
      : this.get(task.benchmark));
    if (bundleId) this.remember(bundleId, benchmark);
    const isSame =
      runDigest(benchmark.digest, renderer) === digest &&
      benchmark.engine === engine &&
      (!renderer || drawsAlike(renderer, (await benchmark.select(task.env_config, account)).renderer));
    if (isSame && benchmark.revision === revision) return benchmark;
    const change = isSame ? `has gone from revision ${revision} to ${benchmark.revision}` : "or its engine has changed";
    const remedy = "Submit a task again, or ask for a new challenge.";
    throw new BenchwrightError("benchmark-changed", `${task.benchmark} ${change} since the task was set. ${remedy}`);
  }

  private async findMember(address: string): Promise<Entry | undefined> {
    const [, name = "", key = ""] = /^(.+)\/([^/]+)$/.exec(address) ?? [];
    const suite = this.entries.get(name);
    if (!suite) return undefined;
    const { members = [] } = await this.get(name);
    suite.members ??= new Map([...members].map(([each, open]) => [each, { open }]));
    return suite.members.get(key);
  }

  private remember(id: string, benchmark: HostedBenchmark): string {
    this.recent.delete(id);
    this.recent.set(id, benchmark);
    for (const old of [...this.recent.keys()].slice(0, -MOST_RECENT)) this.recent.delete(old);
    return id;
  }

  private add(benchmark: HostedBenchmark, fixed: boolean): void {
    const { name } = benchmark.summary;
    if (this.entries.has(name)) throw new BenchwrightError("name-taken", `Two of the benchmarks are named ${name}.`);
    this.entries.set(name, { open: async () => benchmark, fixed });
  }
}
