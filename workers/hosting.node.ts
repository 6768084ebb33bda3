import { answerCalls } from "../src/evaluator/hosting/process.ts";
import { SimulationHost } from "../src/evaluator/hosting/simulation-host.ts";

answerCalls(new SimulationHost());
