import type { Finding } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { breaksPhysics } from "../physics/engine/divergence.ts";
import { atResetCheck } from "./at-reset.ts";
import { findingAt, share } from "./finding.ts";
import type { Pause } from "./pace.ts";
import { penetrationCheck } from "./penetration.ts";
import { unreachableCheck } from "./reach/unreachable.ts";
import { sightCheck } from "./sight.ts";
import { adapterCheck, variationCheck } from "./start-check.ts";

const SAMPLED_STARTS = 50;
/** Each further start that cannot be made costs thousands of draws, and tells nothing new. */
const MOST_FAILED_STARTS = 3;

/** The cheap checks, which play no episode. `canPlay` is false where some seed gives no start at all. */
export async function checkStarts(env: SimulatedEnv, pause: Pause): Promise<{ findings: Finding[]; canPlay: boolean }> {
  const checks = [
    atResetCheck(env, "success"),
    atResetCheck(env, "failure"),
    unreachableCheck(env),
    variationCheck(env),
    penetrationCheck(env),
    sightCheck(env),
    adapterCheck(env),
  ];
  const failed: { seed: number; error: BenchwrightError }[] = [];
  let tried = 0;
  for (; tried < SAMPLED_STARTS && failed.length < MOST_FAILED_STARTS; tried++) {
    await pause({ stage: "starts", done: tried, total: SAMPLED_STARTS });
    try {
      const start = env.reset({ seed: tried });
      for (const check of checks) check.look(start, tried);
    } catch (error) {
      if (!(error instanceof BenchwrightError && (error.code === "no-start" || breaksPhysics(error)))) throw error;
      failed.push({ seed: tried, error });
    }
  }
  if (failed.length === 0) return { findings: checks.flatMap((check) => check.findings(tried)), canPlay: true };

  const [{ seed, error }] = failed;
  const message = `${share(failed.length, tried)} sampled starts cannot be made, which fails any run that meets one. Seed ${seed}: ${error.message}`;
  const code = error.code === "no-start" ? error.code : "unstable";
  return { findings: [findingAt(["init_state"], "error", code, message.replace(/^all/, "All"))], canPlay: false };
}
