import type { Action } from "../../benchmark/env.ts";
import { messageOf } from "../../document/error.ts";
import { listSome } from "../../document/suggest.ts";
import { isRecord } from "../../document/values.ts";
import { LONGEST_CHUNK } from "../actions.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { elementCount, flatten, layOutNamed, rowsOf } from "../observation-layout.ts";
import { Connection } from "./connection.ts";
import { decodeFrame, encodeFrame, NdArray } from "./frames.ts";
import { openpiSchema } from "./settings.ts";

/** The rows are checked later, as any policy's are. */
function chunkOf(reply: unknown, key: string): Action[] {
  if (!isRecord(reply)) throw new Error("it is not a map");
  const actions = reply[key];
  if (Array.isArray(actions)) return Array.isArray(actions[0]) ? actions : [actions];
  if (!(actions instanceof NdArray))
    throw new Error(`it has no array "${key}"; its keys are: ${listSome(Object.keys(reply))}`);
  const rows = elementCount(actions.shape.slice(0, -1));
  if (rows > LONGEST_CHUNK) throw new Error(`its chunk has over ${LONGEST_CHUNK} rows`);
  return rowsOf(actions.numbers(), rows);
}

/** A client of openpi's WebSocket protocol. It has no reset and no seed, so the server alone decides what carries over. */
export async function openpiPolicy(
  url: string,
  given: Record<string, unknown> | undefined,
  { observationSpaces }: PolicySpaces,
): Promise<LoadedPolicy> {
  const settings = openpiSchema.parse(given ?? {});
  const keys = settings.keys ?? { "observation/state": observationSpaces.map((space) => space.name) };
  const layouts = Object.entries(keys).map(([key, terms]) => ({
    key,
    layout: layOutNamed(observationSpaces, terms, `The key ${key}`),
  }));
  const toArray = (values: Float64Array): NdArray =>
    settings.dtype === "float32"
      ? new NdArray("<f4", [values.length], new Uint8Array(Float32Array.from(values).buffer))
      : new NdArray("<f8", [values.length], new Uint8Array(values.buffer));

  const connection = new Connection(url, settings.api_key, settings.timeout);
  // The metadata has no schema; it is the sign that the server is ready.
  await connection.exchange();

  return {
    async act(observation, { instruction }) {
      const arrays = layouts.map(({ key, layout }) => [key, toArray(flatten(observation, layout))]);
      const reply = await connection.exchange(
        encodeFrame({ ...Object.fromEntries(arrays), [settings.prompt_key]: instruction }),
      );
      try {
        return chunkOf(decodeFrame(reply), settings.actions_key).slice(0, settings.action_horizon);
      } catch (error) {
        throw connection.fail("policy-server-error", `sent a reply that cannot be used: ${messageOf(error)}.`);
      }
    },
    close: () => connection.close(),
  };
}
