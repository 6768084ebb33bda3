import { loadEngine } from "../src/physics/engine/engine.ts";
import { playTask } from "../src/runs/pools/episode-host.ts";

// Episodes go to the threads that are ready meanwhile. One that needs these tries again, and reports a failure.
await Promise.allSettled([loadEngine(), import("../src/policy/script/script-policy.ts")]);

export default playTask;
