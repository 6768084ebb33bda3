import type { EnvTable } from "./envs/env-table.ts";
import type { Library } from "./hosting/library.ts";
import type { Limits } from "./limits.ts";
import type { Batches } from "./official/batches.ts";
import type { Ledger } from "./official/ledger.ts";
import type { Prechecks } from "./proposals/prechecks.ts";
import type { MemoryBudget } from "./sharing/memory-budget.ts";
import type { Store } from "./store/store.ts";
import type { Telemetry } from "./telemetry.ts";

/** The parts of one evaluator, which its RPCs work on. */
export interface Services {
  limits: Limits;
  /** Whether a submitter's task may bring its own benchmark. */
  acceptsOwnBenchmarks: boolean;
  /** The folder of the submissions volume. */
  submissions?: string;
  /** The folder that a `dataset_path` may name files of. */
  datasets?: string;
  memory: MemoryBudget;
  store: Store;
  telemetry: Telemetry;
  library: Library;
  ledger: Ledger;
  envs: EnvTable;
  batches: Batches;
  prechecks: Prechecks;
}
