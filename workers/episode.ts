import { expose } from "comlink";
import { openBundle } from "../src/catalog/open.ts";
import { createEpisodeHost } from "../src/rollout/episode-host.ts";

expose(createEpisodeHost(openBundle));
