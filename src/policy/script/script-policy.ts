import type { QuickJSWASMModule } from "quickjs-emscripten-core";
import { BenchwrightError } from "../../core/error.ts";
import type { PolicyFiles } from "../../env/benchmark.ts";
import type { PolicyContext } from "../../env/policy.ts";
import { isModule } from "../../files/script-imports.ts";
import { createRng } from "../../math/rng.ts";
import type { LoadedPolicy, PolicyLog, PolicySpaces } from "../loaded-policy.ts";
import { layOut } from "../observation-layout.ts";
import { PolicyFault } from "../policy-fault.ts";
import { toModule } from "./modules.ts";
import { createEngine } from "./sandbox.ts";
import { type Script, ScriptEpisode } from "./script-episode.ts";

/** A script in QuickJS. Each episode evaluates it afresh, in a new world. */
export async function scriptPolicy(
  { entry, files }: PolicyFiles,
  { observationSpaces, actionSpace }: PolicySpaces,
  log?: PolicyLog,
): Promise<LoadedPolicy> {
  if (!files.has(entry)) throw new BenchwrightError("bad-policy", `The policy's files do not include ${entry}.`);
  const modules = new Map(
    [...files]
      .filter(([path]) => path === entry || isModule(path))
      .map(([path, bytes]) => [path, toModule(path, bytes)]),
  );
  const layout = layOut(observationSpaces.filter(({ dtype, costly }) => dtype === "float64" && !costly));
  const script: Script = { entry, modules, observationSpaces, layout };
  let engine: QuickJSWASMModule | undefined;
  let episode: ScriptEpisode | undefined;

  /** A fault may leave the engine's heap in any state, so the next episode gets a new engine. */
  function orDropEngine<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      engine = episode = undefined;
      throw error;
    }
  }

  async function begin(context: PolicyContext, episodeLog?: PolicyLog): Promise<ScriptEpisode> {
    try {
      episode?.dispose();
    } catch {
      engine = undefined;
    }
    engine ??= await createEngine();
    const fresh = new ScriptEpisode(engine, { ...script, log: episodeLog }, context);
    episode = fresh;
    if (orDropEngine(() => fresh.load())) return fresh;
    const message = `${entry} does not export a function "act". Write: export function act(observation, context) { … }`;
    throw new PolicyFault({ code: "policy-error", message });
  }

  try {
    await begin({ episode: 0, step: 0, instruction: "", actionSpace, random: createRng(0, "policy").random });
  } catch (error) {
    throw error instanceof PolicyFault ? new BenchwrightError("bad-policy", error.message) : error;
  }

  return {
    async reset(context) {
      const fresh = await begin(context, log);
      orDropEngine(() => fresh.reset());
    },
    act: (observation, context) =>
      orDropEngine(() => {
        if (!episode) throw new Error("The policy needs a reset after a fault.");
        return episode.act(observation, context);
      }),
  };
}
