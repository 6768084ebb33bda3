import { once } from "node:events";
import type { RequestListener } from "node:http";
import { basename, join } from "node:path";
import { BenchwrightError } from "../../document/error.ts";
import { type EvaluatorOptions, type RunningEvaluator, startEvaluator } from "../../evaluator/server.ts";
import { benchwrightHome } from "../../files/home.node.ts";
import { printResult } from "../output.ts";
import { Folder } from "./folder.ts";
import { FOLDER_ROUTE, folderHandler } from "./folder-api.ts";
import { PACKS_ROUTE, packsHandler } from "./packs-api.ts";
import { siteHandler } from "./site.ts";

/** A browser keeps its workspace by address, so the port should be the same from one start to the next. */
const USUAL_PORT = 5180;
const LAST_PORT_TRIED = USUAL_PORT + 9;
const SUBMITTER = "studio";

export interface StudioFlags {
  port?: number;
  data?: string;
  json?: boolean;
}

/** Works around a port or a database that another program holds, unless the user asked for that very one. */
async function startSomewhere(options: EvaluatorOptions, flags: StudioFlags): Promise<RunningEvaluator> {
  try {
    return await startEvaluator(options);
  } catch (error) {
    const code = error instanceof BenchwrightError && error.code;
    if (code === "port-in-use" && flags.port === undefined && options.port !== 0)
      return startSomewhere({ ...options, port: options.port < LAST_PORT_TRIED ? options.port + 1 : 0 }, flags);
    if (code !== "data-in-use" || flags.data !== undefined) throw error;
    console.error(`warning: another studio uses ${options.data}, so this one's official results end with it.`);
    return startSomewhere({ ...options, data: undefined }, flags);
  }
}

export async function serveStudio(dir: string | undefined, flags: StudioFlags): Promise<void> {
  const site = siteHandler();
  const folder = dir === undefined ? undefined : new Folder(dir);
  await folder?.list();
  let files: RequestListener | undefined;
  let packs: RequestListener | undefined;
  const harnessToken = process.env.BENCHWRIGHT_HARNESS_TOKEN?.trim();
  delete process.env.BENCHWRIGHT_HARNESS_TOKEN;

  const evaluator = await startSomewhere(
    {
      port: flags.port ?? USUAL_PORT,
      data: flags.data ?? join(benchwrightHome(), "studio"),
      harnessToken,
      fallback: (request, response) => {
        const path = request.url?.split("?")[0];
        ((path === FOLDER_ROUTE && files) || (path?.startsWith(PACKS_ROUTE) && packs) || site)(request, response);
      },
    },
    flags,
  );
  const token = evaluator.mintSubmitterToken(SUBMITTER);
  packs = packsHandler(token);
  files = folder && folderHandler(folder, token);
  if (!folder && flags.port === undefined && new URL(evaluator.url).port !== String(USUAL_PORT))
    console.error(`warning: port ${USUAL_PORT} is taken. Work saved in the browser at that address shows only there.`);

  // A browser sends no fragment to any server.
  const fragment = new URLSearchParams({ token, ...(folder && { folder: basename(folder.root) }) });
  const stopped = new AbortController();
  const signals = ["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: stopped.signal }));
  printResult({ url: `${evaluator.url}/#${fragment}` }, flags.json, ({ url }) => `The studio is ready at ${url}`);
  await Promise.race(signals);
  stopped.abort();
  await evaluator.close();
}
