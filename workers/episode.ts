import { expose } from "comlink";
import { playTask } from "../src/runs/pools/episode-host.ts";

expose(playTask);
