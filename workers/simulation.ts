import { expose } from "comlink";
import { SimulationHost } from "../src/studio/preview/simulation-host.ts";

expose(new SimulationHost());
