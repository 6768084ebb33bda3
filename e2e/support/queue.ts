import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Redis } from "ioredis";
import { PREFIX, QUEUE_NAME } from "../../src/evaluator/queue/messages.ts";
import { CLI, scratchFolder } from "./cli.ts";

export const REDIS_PASSWORD = "password-of-the-queue";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Resolves once `child` has printed what shows that it is ready. */
async function started(child: ChildProcess, ready: RegExp) {
  let output = "";
  const exited = once(child, "close").then(([status]) => status as number | null);
  await new Promise((resolve, reject) => {
    let isReady = false;
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => {
        output += text;
        isReady ||= ready.test(output);
        if (isReady) resolve(undefined);
      });
    exited.then(() => reject(new Error(output)), reject);
  });
  return {
    pid: child.pid as number,
    exited,
    output: () => output,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    /** Resolves with its exit status. */
    stop(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return exited;
    },
  };
}

/** A real `redis-server` on loopback, with a password, that keeps nothing on disk. */
export async function startRedis() {
  const port = await freePort();
  const settings = { port, bind: "127.0.0.1", requirepass: REDIS_PASSWORD, save: "", dir: scratchFolder() };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const start = () => started(spawn("redis-server", flags), /Ready to accept/);
  let server = await start();
  const url = `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`;
  const client = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => {});
  const queueKey = (name: string) => `${PREFIX}:${QUEUE_NAME}:${name}`;
  return {
    url,
    port,
    client,
    /** BullMQ's records of the jobs in one of its lists. `pb` names the worker that has one. */
    async jobs(list: "wait" | "active") {
      const ids = await client.lrange(queueKey(list), 0, -1);
      return Promise.all(ids.map((id) => client.hgetall(queueKey(id))));
    },
    /** Sets BullMQ's count of the workers that each waiting job has outlived. */
    async setStalls(count: number) {
      for (const id of await client.lrange(queueKey("wait"), 0, -1)) await client.hset(queueKey(id), "stc", count);
    },
    pid: () => server.pid,
    kill: () => server.stop(),
    async restart() {
      server = await start();
    },
    async stop() {
      client.disconnect();
      await server.stop();
    },
  };
}

/** `benchwright worker` with one thread, in an empty folder, so that it has only what it fetches. */
export async function startWorker(url: string, { env = {}, cli = CLI, logLevel = "debug" } = {}) {
  const home = scratchFolder();
  const child = spawn(process.execPath, [cli, "worker", "--queue", url, "--workers", "1", "--log-level", logLevel], {
    cwd: home,
    env: { ...process.env, BENCHWRIGHT_HOME: home, ...env },
  });
  const worker = await started(child, /The worker is ready/);
  return {
    ...worker,
    home,
    id: () => /"worker":"(.+?)"/.exec(worker.output())?.[1],
    episodes: () => worker.output().split('"msg":"episode"').length - 1,
  };
}
