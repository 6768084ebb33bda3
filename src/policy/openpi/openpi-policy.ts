import { isNdArray, sizeOf } from "../../core/array.ts";
import { messageOf } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { isRecord } from "../../core/values.ts";
import type { Action } from "../../env/env.ts";
import { LONGEST_CHUNK } from "../actions.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { rowsOf } from "../observation-layout.ts";
import { bindRequest, bindWait } from "../recipes/request.ts";
import { Connection } from "./connection.ts";
import { decodeFrame, encodeFrame } from "./frames.ts";
import { openpiSchema } from "./settings.ts";

/** The rows are checked later, as any policy's are. */
function chunkOf(reply: unknown, key: string): Action[] {
  if (!isRecord(reply)) throw new Error("it is not a map");
  const actions = reply[key];
  if (Array.isArray(actions)) return Array.isArray(actions[0]) ? actions : [actions];
  if (actions instanceof Error) throw actions;
  if (!isNdArray(actions)) throw new Error(`it has no array "${key}"; its keys are: ${listSome(Object.keys(reply))}`);
  const rows = sizeOf(actions.shape.slice(0, -1));
  if (rows > LONGEST_CHUNK) throw new Error(`its chunk has over ${LONGEST_CHUNK} rows`);
  return rowsOf(new Float64Array(actions.data), rows);
}

/** A client of openpi's WebSocket protocol. It has no reset and no seed, so the server alone decides what carries over. */
export async function openpiPolicy(
  url: string,
  given: Record<string, unknown> | undefined,
  spaces: PolicySpaces,
): Promise<LoadedPolicy> {
  const settings = openpiSchema.parse(given ?? {});
  const requestOf = bindRequest(settings, spaces.observationSpaces);
  const withWait = bindWait(settings, spaces);

  const connection = new Connection(url, settings.api_key, settings.timeout);
  // The metadata has no schema; it is the sign that the server is ready.
  await connection.exchange();

  return withWait({
    async act(observation, { instruction }) {
      const reply = await connection.exchange(encodeFrame(Object.fromEntries(requestOf(observation, instruction))));
      try {
        return chunkOf(decodeFrame(reply), settings.actions_key).slice(0, settings.action_horizon);
      } catch (error) {
        throw connection.fail("policy-server-error", `sent a reply that cannot be used: ${messageOf(error)}.`);
      }
    },
    close: () => connection.close(),
  });
}
