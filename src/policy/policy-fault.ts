import { BenchwrightError, messageOf } from "../core/error.ts";
import type { EpisodeFault } from "../scoring/episode.ts";

/** Ends one episode, which then counts at its worst. Any other `BenchwrightError` from a policy fails the run. */
export class PolicyFault extends BenchwrightError {
  declare readonly code: EpisodeFault["code"];

  constructor({ code, message }: EpisodeFault) {
    super(code, message);
  }
}

/** What an error from a policy means for its episode. Throws it again where the whole run must fail. */
export function faultOf(error: unknown): EpisodeFault {
  if (error instanceof PolicyFault) return { code: error.code, message: error.message };
  if (error instanceof BenchwrightError) throw error;
  return { code: "policy-error", message: messageOf(error) };
}
