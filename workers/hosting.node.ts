import { SimulationHost } from "../src/evaluator/hosting/simulation-host.ts";
import { answerCalls } from "../src/evaluator/hosting/thread.ts";

answerCalls(new SimulationHost());
