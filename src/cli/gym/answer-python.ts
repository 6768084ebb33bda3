// A call is a frame, and so is its answer. A frame with no text steps every env, so that the commonest call has no JSON.
// The other end is src/python/ale_gym/_process.py.
import { version } from "../../../package.json";
import { BenchwrightError, toErrorReport } from "../../core/error.ts";
import { frameSplitter, joinFrame } from "../../ipc/frames.node.ts";
import { endWithParent } from "../../ipc/node-child.node.ts";
import type { PictureRequest } from "../../render/picture.ts";
import { GymHost, type Opening, type Resets } from "./gym-host.ts";

/**
 * Milliseconds without a call, after which Python is taken to be busy: with its learner, or with waiting for another
 * process's reset. Between the steps of a tight loop there is less.
 */
const IDLE_MS = 1;

function send(frame: Buffer): void {
  process.stdout.write(frame);
}

function sendFailure(error: unknown): void {
  send(joinFrame(JSON.stringify({ error: toErrorReport(error) }), []));
}

/** Gives a function to call after each answer. Resets are then prepared one at a time, until the next call comes. */
function prepareWhenIdle({ rows }: GymHost): () => void {
  let isPreparing = false;
  let isWaiting = false;
  const timer = setTimeout(async () => {
    if (isPreparing) return;
    isPreparing = isWaiting = true;
    while (isWaiting && rows.hasResetsToPrepare) {
      await rows.prepare();
      // Twice, since only a whole turn of the event loop is sure to read the input.
      for (let turn = 0; turn < 2; turn++) await new Promise(setImmediate);
    }
    isPreparing = false;
  }, IDLE_MS);
  return () => {
    isWaiting = false;
    if (rows.hasResetsToPrepare) timer.refresh();
  };
}

/** Answers until standard input ends. The first call opens the envs. */
export function answerPython(): void {
  // A process that Python forked holds the input open after Python has gone.
  endWithParent(process.ppid);
  process.stdin.on("end", () => process.exit());
  process.stdout.on("error", () => process.exit());

  async function open(opening: Opening & { version: string }): Promise<void> {
    if (opening.version !== version) {
      const message = `ale_gym ${opening.version} has found Benchwright ${version}. Install the same version of both.`;
      throw new BenchwrightError("version-mismatch", message);
    }
    const host = await GymHost.open(opening);
    const onAnswered = prepareWhenIdle(host);
    answer = (text, data) => {
      const call: { resets?: Resets; render?: PictureRequest } | undefined = text ? JSON.parse(text) : undefined;
      try {
        send(call?.render ? host.render(call.render) : host.play(call?.resets, data));
      } catch (error) {
        sendFailure(error);
      }
      onAnswered();
    };
    send(host.description);
  }

  let answer = (text: string, _: Uint8Array): void => void open(JSON.parse(text)).catch(sendFailure);
  process.stdin.on(
    "data",
    frameSplitter((text, data) => answer(text, data)),
  );
}
