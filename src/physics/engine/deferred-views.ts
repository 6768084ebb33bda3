import type { MjData } from "@mujoco/mujoco";
import { DATA_REALS, type DataViews } from "../physics.ts";
import { FORCES, MOTION, SENSORS } from "./deferred-forward.ts";
import { type Renew, viewArrays } from "./heap-views.ts";

/** The arrays that are neither state nor poses. Reading one takes the forward pass to the stage that makes it current. */
class DeferredViews {
  readonly #views: DataViews;
  readonly #reach: (stage: number) => void;

  constructor(views: DataViews, reach: (stage: number) => void) {
    this.#views = views;
    this.#reach = reach;
  }

  get subtree_com(): Float64Array {
    return this.#at(MOTION).subtree_com;
  }

  get cdof(): Float64Array {
    return this.#at(MOTION).cdof;
  }

  get cvel(): Float64Array {
    return this.#at(MOTION).cvel;
  }

  get ten_length(): Float64Array {
    return this.#at(MOTION).ten_length;
  }

  get M(): Float64Array {
    return this.#at(MOTION).M;
  }

  get qfrc_bias(): Float64Array {
    return this.#at(MOTION).qfrc_bias;
  }

  get qfrc_gravcomp(): Float64Array {
    return this.#at(MOTION).qfrc_gravcomp;
  }

  get qfrc_actuator(): Float64Array {
    return this.#at(FORCES).qfrc_actuator;
  }

  get qacc(): Float64Array {
    return this.#at(FORCES).qacc;
  }

  get sensordata(): Float64Array {
    return this.#at(SENSORS).sensordata;
  }

  get motionSensordata(): Float64Array {
    return this.#at(MOTION).sensordata;
  }

  #at(stage: number): DataViews {
    this.#reach(stage);
    return this.#views;
  }
}

const DEFERRED = DATA_REALS.filter((name) => name in DeferredViews.prototype);
const ALWAYS_CURRENT = DATA_REALS.filter((name) => !DEFERRED.includes(name));

export function viewData(data: MjData, reach: (stage: number) => void): { views: DataViews; renewals: Renew[] } {
  const deferred = {} as DataViews;
  const views = new DeferredViews(deferred, reach);
  const renewals = [viewArrays(data, DEFERRED, deferred), viewArrays(data, ALWAYS_CURRENT, views)];
  return { views: views as unknown as DataViews, renewals };
}
