import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { Code, ConnectError } from "@connectrpc/connect";
import { SUITE_FILES } from "../../src/runs/testing/slider.ts";
import { createEvaluatorClient, type EvaluatorClient } from "../../src/wire/client.ts";
import { watchAttempt } from "../../src/wire/submission.ts";
import { toTensor } from "../../src/wire/tensor.ts";
import { benchwright, CLI, scratchFolder } from "./cli.ts";

export const HARNESS_TOKEN = "harness-token-of-the-tests";

/** The slider with a choice, a lower-is-better metric and a safety metric. Its puck hits the stop at 0.4. */
export const GUARDED_SPEC = `name: guarded
scene: slider.xml
max_steps: 40
env_config_schema:
  goal: { type: float, range: [0.1, 0.9], default: 0.2, desc: How far to push }
init_state:
  - randomize: { type: uniform, joint: rail, low: -0.1, high: 0 }
success:
  joint_above: [rail, $goal]
collision:
  joint_above: [rail, 0.35]
safety_metrics:
  collision_rate: { limit: 0.5, desc: Hitting the stop }
`;

export const FILES = { ...SUITE_FILES, "guarded.yaml": GUARDED_SPEC };
/** A force that takes the slider's puck past 0.2 in time from every start. */
export const PUSH = "export const act = () => [10];";

export function encodeFiles(texts: Record<string, string>) {
  return Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, new TextEncoder().encode(text)]));
}

export const script = (source: string) => ({ files: encodeFiles({ "policy.js": source }) });

export const task = (value: object) => ({
  case: "task" as const,
  value: { benchmark: "slider", nEpisodes: 2, ...value },
});

/** `benchwright serve` in a process of its own, on a free port of loopback. `folder` holds its files and its data. */
export async function serve(args = ["slider.yaml"], { folder = scratchFolder(FILES), env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, "serve", ...args, "--port", "0", "--data", "data"], {
    cwd: folder,
    env: { ...process.env, BENCHWRIGHT_HOME: folder, BENCHWRIGHT_HARNESS_TOKEN: HARNESS_TOKEN, ...env },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const exited = once(child, "close");
  const [line] = await Promise.race([once(child.stdout, "data"), exited.then(() => Promise.reject(new Error(output)))]);
  const url = /https?:\S+/.exec(String(line))?.[0] as string;
  const as = (token?: string) => createEvaluatorClient({ url, token });
  const harness = as(HARNESS_TOKEN);
  return {
    url,
    folder,
    as,
    harness,
    pid: child.pid as number,
    output: () => output,
    submitter: async (name: string) => as((await harness.createToken({ name })).token),
    /** A command that talks to this evaluator. */
    cli: (command: string[], token = HARNESS_TOKEN) =>
      benchwright([...command, "--evaluator", url], { cwd: folder, env: { BENCHWRIGHT_TOKEN: token } }),
    gauge: async (name: string) =>
      Number(new RegExp(`^${name} (.+)$`, "m").exec(await (await fetch(`${url}/metrics`)).text())?.[1]),
    /** Resolves with its exit status. */
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0] as number | null;
    },
  };
}

export type Served = Awaited<ReturnType<typeof serve>>;

/** `OK`, or the name of the gRPC status. */
export function statusOf(call: Promise<unknown>) {
  return call.then(
    () => "OK",
    (error) => Code[ConnectError.from(error).code],
  );
}

export async function until(holds: () => unknown, pause = 50) {
  while (!(await holds())) await delay(pause);
}

/** Submits a batch and waits for its end. */
export async function runBatch(client: EvaluatorClient, subject, policy) {
  return watchAttempt(client, (await client.submit({ subject, policy })).attempt.id);
}

/** Enters in the interactive mode and starts the session. */
export async function startSession(client: EvaluatorClient, subject) {
  const { envId, agentToken } = await client.submit({ subject });
  const session = await client.startEvalSession({ envId });
  const attempt = async () => (await client.getAttempt({ attemptId: session.sessionId })).attempt;
  return { envId, agentToken, attempt, ...session };
}

/** Plays one whole episode of a benchmark that takes one number. */
export async function playEpisode(client: EvaluatorClient, envId: string, force: number) {
  const start = await client.reset({ envId });
  const end = await client.step({ envId, action: toTensor(new Array(100).fill(force), [100, 1]) });
  return { start, end };
}
