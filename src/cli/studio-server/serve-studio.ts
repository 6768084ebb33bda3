import type { RequestListener } from "node:http";
import { basename, join } from "node:path";
import { BenchwrightError } from "../../core/error.ts";
import { type EvaluatorOptions, type RunningEvaluator, startEvaluator } from "../../evaluator/server.ts";
import { benchwrightHome } from "../../files/home.node.ts";
import { takeSecret, untilStopped } from "../official/service.ts";
import { printResult } from "../output.ts";
import { tokenHandler } from "./api.ts";
import { Folder } from "./folder.ts";
import { answerFolder, FOLDER_ROUTE } from "./folder-api.ts";
import { answerPacks, PACKS_ROUTE } from "./packs-api.ts";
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

  const evaluator = await startSomewhere(
    {
      port: flags.port ?? USUAL_PORT,
      data: flags.data ?? join(benchwrightHome(), "studio"),
      harnessToken: takeSecret("BENCHWRIGHT_HARNESS_TOKEN"),
      fallback: (request, response) => {
        const path = request.url?.split("?")[0];
        ((path === FOLDER_ROUTE && files) || (path?.startsWith(PACKS_ROUTE) && packs) || site)(request, response);
      },
    },
    flags,
  );
  const token = evaluator.mintSubmitterToken(SUBMITTER);
  packs = tokenHandler(token, answerPacks);
  files = folder && tokenHandler(token, (request, response) => answerFolder(folder, request, response));
  if (!folder && flags.port === undefined && new URL(evaluator.url).port !== String(USUAL_PORT))
    console.error(`warning: port ${USUAL_PORT} is taken. Work saved in the browser at that address shows only there.`);

  // A browser sends no fragment to any server.
  const fragment = new URLSearchParams({ token, ...(folder && { folder: basename(folder.root), id: folder.id }) });
  const stopped = untilStopped();
  printResult({ url: `${evaluator.url}/#${fragment}` }, flags.json, ({ url }) => `The studio is ready at ${url}`);
  await stopped;
  await evaluator.close();
}
