import { unpackSetups } from "../../browsers/cases.ts";
import { TimedEnv } from "./timed-env.ts";

const env = new TimedEnv();

Object.assign(globalThis, {
  async openEnv(url: string): Promise<void> {
    const [{ bundle }] = unpackSetups(await (await fetch(url)).arrayBuffer());
    await env.open(bundle);
  },
  play: () => env.play(),
});
postMessage("ready");
