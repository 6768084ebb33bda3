import { DEFAULT_LIMITS } from "../../evaluator/limits.ts";
import { openQueuePool } from "../../evaluator/queue/queue-pool.ts";
import { Telemetry } from "../../evaluator/telemetry.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { queueAt } from "../official/service.ts";
import { printNote } from "../progress.ts";

/** The pool that an evaluator has. What it would log becomes notes, each said once. */
export function openQueue(url: string): Promise<EpisodePool> {
  const said = new Set<string>();
  function write(line: string): void {
    const { msg, reason, workers } = JSON.parse(line);
    const note = workers === undefined ? reason && `${msg}: ${reason}` : `workers connected: ${workers}`;
    if (note && !said.has(note)) printNote(`queue: ${note}`);
    said.add(note);
  }
  const telemetry = new Telemetry({ level: "info", to: { write } });
  // The store files each episode under this build.
  return openQueuePool(queueAt(url), DEFAULT_LIMITS, telemetry, import.meta.env.SOURCE_DIGEST);
}
