import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createServer as createTlsServer, type TLSSocket } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { EvalState } from "../../src/wire/gen/ale/v1/ale_env_pb.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { scratchFolder } from "../support/cli.ts";
import { PUSH, runBatch, script, serve, task, until } from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { REDIS_PASSWORD, startRedis, startWorker } from "../support/queue.ts";

function forward(client: Socket, port: number) {
  pipeline(client, connect(port, "127.0.0.1"), client, () => {});
}

async function portOf(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

test("an evaluator and its worker follow a failover, when idle and in the middle of a batch", async () => {
  let [primary, replica] = await Promise.all([forThisTest(startRedis()), forThisTest(startRedis())]);
  for (const { client } of [primary, replica])
    await client.config("SET", "masterauth", REDIS_PASSWORD, "repl-diskless-sync-delay", "0");
  await replica.client.replicaof("127.0.0.1", primary.port);
  // As with a name that moves: new connections reach the primary, and open ones stay where they are.
  const port = await portOf(createServer((client) => forward(client, primary.port)));
  const url = `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`;
  async function failOver() {
    await until(async () => (await replica.client.info("replication")).includes("master_link_status:up"));
    await replica.client.replicaof("NO", "ONE");
    [primary, replica] = [replica, primary];
    await replica.client.replicaof("127.0.0.1", primary.port);
  }
  const [{ harness }, worker] = await Promise.all([
    forThisTest(serve(["slider.yaml", "--queue", url, "--limit", "queue_seconds=60"])),
    forThisTest(startWorker(url)),
  ]);
  const subject = task({ nEpisodes: 100 });
  const policy = script("export function act(_, c) { for (let i = 0; i < 5000; i++); return [7 * c.random()]; }");
  const digestOf = ({ result, reason }) => (result ? JSON.parse(result.receiptJson).actions_digest : reason);
  const undisturbed = await runBatch(harness, subject, policy);
  expect(undisturbed.state).toBe(EvalState.DONE);

  await failOver();
  const attemptId = (await harness.submit({ subject, policy })).attempt.id;
  const now = async () => (await harness.getAttempt({ attemptId })).attempt;
  await until(() => now().then(({ episodesDone, finishedAt }) => episodesDone > 0 || finishedAt), 5);
  // So that the batch is still under way when the replica has caught up.
  worker.signal("SIGSTOP");
  await failOver();
  expect(await now()).toMatchObject({ state: EvalState.RUNNING });
  worker.signal("SIGCONT");
  expect(digestOf(await watchAttempt(harness, attemptId))).toBe(digestOf(undisturbed));
  expect(worker.output()).toContain("READONLY");
});

test.each([
  ["localhost", "localhost"],
  ["127.0.0.1", false],
])("every connection to rediss://%s has the server name %s", async (host, name) => {
  const cwd = scratchFolder();
  const request = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=queue -addext";
  execFileSync("openssl", [...request.split(" "), "subjectAltName=DNS:localhost,IP:127.0.0.1"], { cwd, stdio: "pipe" });
  const [key, cert] = ["key.pem", "cert.pem"].map((file) => readFileSync(join(cwd, file)));
  const redis = await forThisTest(startRedis());
  const names = new Set<TLSSocket["servername"]>();
  const server = createTlsServer({ key, cert }, (client) => {
    names.add(client.servername);
    forward(client, redis.port);
  });
  const url = `rediss://:${REDIS_PASSWORD}@${host}:${await portOf(server)}`;
  const env = { NODE_EXTRA_CA_CERTS: join(cwd, "cert.pem") };
  const [{ harness }] = await Promise.all([
    forThisTest(serve(["slider.yaml", "--queue", url], { env })),
    forThisTest(startWorker(url, { env })),
  ]);
  expect((await runBatch(harness, task({}), script(PUSH))).state).toBe(EvalState.DONE);
  expect([...names]).toEqual([name]);
});
