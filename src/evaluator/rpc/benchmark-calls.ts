import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceImpl } from "@connectrpc/connect";
import { normalize } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { own } from "../../core/values.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import type { BenchmarkFiles, BenchmarkInfoSchema, Evaluator, Task } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import type { HostedBenchmark } from "../hosting/hosted.ts";
import { pinTask, type TaskUse } from "../official/pin-task.ts";
import { toFileMap } from "../official/submission.ts";
import type { Services } from "../services.ts";
import type { PinnedTask } from "../store/pinned-task.ts";
import type { Caller } from "../store/tokens.ts";
import { notAllowed } from "./access.ts";
import { WIRE_MODES } from "./attempt-messages.ts";

/** Only ever declarative: a request cannot name another provider. */
export function toBundle(sent: BenchmarkFiles | undefined): BenchmarkBundle {
  return { provider: "spec", entry: normalize(sent?.entry ?? ""), files: toFileMap(sent?.files ?? {}) };
}

export async function pinRequestedTask(
  services: Services,
  caller: Caller,
  task: Task | undefined,
  { isRanked }: Pick<TaskUse, "isRanked"> = {},
): Promise<PinnedTask> {
  if (!task) throw new BenchwrightError("bad-task", "The request has no task.");
  const broughtBy = task.benchmarkFiles && caller.role !== "harness" ? caller.name : undefined;
  if (broughtBy !== undefined && !services.acceptsOwnBenchmarks) {
    throw notAllowed("This evaluator scores only the benchmarks that it serves. Name one of them.");
  }
  const { library } = services;
  const benchmark = task.benchmarkFiles
    ? library.bring(toBundle(task.benchmarkFiles), caller.account)
    : library.get(task.benchmark);
  return pinTask(services, await benchmark, task, { broughtBy, isRanked });
}

function toInfo({
  summary,
  manifest,
  digest,
  version,
  engine,
  modes,
}: HostedBenchmark): MessageInitShape<typeof BenchmarkInfoSchema> {
  return {
    name: summary.name,
    digest,
    version,
    engine,
    manifestJson: JSON.stringify(manifest),
    modes: modes.map((mode) => WIRE_MODES[mode]),
    instruction: summary.instruction,
    supportedRobots: [...summary.supported_robots],
    maxSteps: summary.max_steps,
  };
}

export function benchmarkCalls({
  library,
}: Services): Pick<ServiceImpl<typeof Evaluator>, "listBenchmarks" | "publishBenchmark"> {
  return {
    listBenchmarks: async ({ name }) => ({
      benchmarks: (name ? [await library.get(name)] : await library.list()).map(toInfo),
    }),
    async publishBenchmark({ benchmark, extend, baseVersion, seenVersions }) {
      const baseOf = (name: string): string | undefined => baseVersion || own(seenVersions, name);
      return { benchmark: toInfo(await library.publish(toBundle(benchmark), extend, baseOf)) };
    },
  };
}
