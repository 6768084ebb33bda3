import { join } from "pathe";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { LARGEST_FILE_BYTES, LICENSE, type PackOrigin, tooLarge } from "./install.ts";
import { borrowedPath, installCommand, type Pack } from "./packs.ts";
import { pause, RateLimit, Throttled, throttlingOf } from "./rate-limit.ts";

const LONGEST_SILENCE_SECONDS = 60;
const RETRY_PAUSES_MS = [300, 2000];

async function fetchFile(url: string, signal: AbortSignal): Promise<Uint8Array | undefined> {
  const silence = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> =>
    setTimeout(
      () => silence.abort(new Error(`nothing came for ${LONGEST_SILENCE_SECONDS} s`)),
      LONGEST_SILENCE_SECONDS * 1000,
    );
  let timer = watch();
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, silence.signal]) });
    if (response.status === 404) return undefined;
    const throttled = throttlingOf(response);
    if (throttled) throw throttled;
    if (!response.ok || !response.body) throw new Error(`the server answered with status ${response.status}`);
    let length = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        clearTimeout(timer);
        timer = watch();
        length += chunk.length;
        if (length > LARGEST_FILE_BYTES) silence.abort(tooLarge(url, LARGEST_FILE_BYTES));
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(meter)).arrayBuffer());
  } catch (error) {
    throw silence.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

/** The pack's files at its pinned commit, as `ASSETS_URL/OWNER/REPOSITORY/COMMIT/PATH`. */
export function downloadOrigin(pack: Pack, assetsUrl: string): PackOrigin {
  if (!/^https?:\/\//i.test(assetsUrl) || !URL.canParse(assetsUrl))
    throw new BenchwrightError("bad-address", `The download address "${assetsUrl}" is not an http(s):// address.`);
  const topOf = ({ repository, commit }: Pick<Pack, "repository" | "commit">): string =>
    `${assetsUrl.replace(/\/$/, "")}/${repository}/${commit}`;
  const name = topOf(pack);
  const limit = new RateLimit();
  return {
    name,
    isResumable: true,
    async read(path, signal, onWait) {
      const borrowed = borrowedPath(pack, path);
      const url =
        borrowed && pack.borrows
          ? `${topOf(pack.borrows)}/${encodeURI(borrowed)}`
          : `${name}/${encodeURI(path === LICENSE ? path : join(pack.folder, path))}`;
      for (let retries = 0; ; retries++) {
        try {
          return await limit.send(() => fetchFile(url, signal), signal, onWait);
        } catch (error) {
          if (signal.aborted || error instanceof BenchwrightError) throw error;
          if (error instanceof Throttled || retries === RETRY_PAUSES_MS.length) throw failed(pack, url, error);
          await pause(RETRY_PAUSES_MS[retries], signal);
        }
      }
    },
  };
}

function failed(pack: Pack, url: string, error: unknown): BenchwrightError {
  const cause = messageOf((error as Error).cause ?? error);
  return new BenchwrightError(
    "download-failed",
    `Cannot download ${url}: ${cause}. Nothing was installed, but what has arrived is kept. Try again to resume, or install from a checkout or its zip: \`${installCommand(pack)} --from PATH\`.`,
  );
}
