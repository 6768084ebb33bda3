import { openBundle } from "../src/catalog/open.ts";
import { createEpisodeHost } from "../src/rollout/episode-host.ts";

export default createEpisodeHost(openBundle);
