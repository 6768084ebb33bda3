// Numbers that are legal, but that this scene would quietly turn into others.

import type { Report } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import type { BoundSpec } from "../grammar.ts";

/** The share by which rounding to whole physics steps may change the control rate without a warning. */
const RATE_TOLERANCE = 0.05;

export function checkControlRate({ controlPeriod, physics }: SimulatedEnv, spec: BoundSpec, report: Report): void {
  if (Math.abs(1 / controlPeriod / spec.control_hz - 1) <= RATE_TOLERANCE) return;
  const actual = Number((1 / controlPeriod).toPrecision(4));
  const message = `This runs at ${actual} Hz, not ${spec.control_hz}: a control step is whole physics steps of ${physics.index.timestep} s. Change the rate, or the scene's timestep.`;
  report({ severity: "warning", code: "rounded-rate", path: ["control_hz"], message });
}

/** Warns of a time that no episode lasts until, as one that was meant in steps. A parameter may put one off on purpose. */
export function checkTimes(
  { controlPeriod, maxSteps }: SimulatedEnv,
  spec: Record<string, unknown>,
  report: Report,
): void {
  const seconds = Number((maxSteps * controlPeriod).toPrecision(9));
  for (const section of ["events", "variables"]) {
    for (const [place, entry] of Object.entries(spec[section] ?? {})) {
      if (!isRecord(entry)) continue;
      const key = entry.at == null ? "every" : "at";
      const [first] = [entry[key]].flat();
      if (typeof first !== "number" || first < seconds) continue;
      const message = `This time never comes: it is in seconds, and an episode lasts at most ${seconds} s.`;
      const path = [section, section === "events" ? Number(place) : place, key];
      report({ severity: "warning", code: "never-happens", path, message });
    }
  }
}
