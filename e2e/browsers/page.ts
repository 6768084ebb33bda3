// Installs the asset packs, plays the test's episodes in the studio's built worker, and posts what came of it.
import { transfer, wrap } from "comlink";
import { installPack } from "../../src/files/packs/install.ts";
import { packNamed, readPackIndex } from "../../src/files/packs/packs.ts";
import { runWatched } from "../../src/runs/pools/port-worker.ts";
import { playAll, unpackSetups } from "./cases.ts";

async function play() {
  for (const pack of ["metaworld", "robosuite", "libero"].map(packNamed)) {
    const index = await readPackIndex(pack);
    // Most of a pack's bytes are only seen, and an episode worker draws nothing.
    const read = async (path: string) =>
      new Uint8Array(
        index.get(path) ? await (await fetch(`/packs/${pack.name}/${pack.version}/${path}`)).arrayBuffer() : 0,
      );
    await installPack(pack, { name: "the test's server", read });
  }
  const worker = new Worker(new URLSearchParams(location.search).get("worker"), { type: "module" });
  const crashed = new Promise((_, reject) => (worker.onerror = (event) => reject(new Error(event.message))));
  const run = wrap(worker);
  const send = (task) => Promise.race([run(transfer(task, [task.port])), crashed]);
  const pool = { run: (setup, job) => runWatched(send, setup, job) };
  return playAll(pool, unpackSetups(await (await fetch("/setups")).arrayBuffer()));
}

const played = await play().catch((error) => `${error}\n${error.stack}`);
await fetch("/report", { method: "POST", body: JSON.stringify({ agent: navigator.userAgent, played }) });
