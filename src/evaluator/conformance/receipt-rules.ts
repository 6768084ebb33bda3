import type { JsonObject } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { textFiles } from "../../files/file-source.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Receipt } from "../../records/receipt.ts";
import { checkedReceipt, finalResult, runBatch } from "./official-results.ts";
import { demand, NotApplicable, type Probe, type Rule } from "./probe.ts";

/** Of a session that abandons its episodes or, where the benchmark has no such mode, of a batch. */
async function anyReceipt(probe: Probe, episodes: number, envConfig?: JsonObject): Promise<Receipt> {
  try {
    const { envId, agent, sessionId, nEpisodes } = await probe.session(episodes, envConfig);
    for (let episode = 0; episode < nEpisodes; episode++) await agent.reset({ envId });
    // One more abandons the last episode, and is refused.
    await agent.reset({ envId }).catch(() => undefined);
    return await checkedReceipt(await finalResult(() => probe.harness.getEvalResult({ sessionId })));
  } catch (error) {
    if (error instanceof NotApplicable) return runBatch(probe, episodes, envConfig);
    throw error;
  }
}

/** The same choices but for a float's last bits, or but for a key that nothing reads. */
function lookalikeConfig({ env_config_schema: fields }: Manifest, config: JsonObject): JsonObject {
  if (Object.keys(fields).length === 0) return { ...config, conformance: 1 };
  const [name] = Object.entries(fields).find(([key, { type }]) => type === "float" && config[key]) ?? [];
  return name === undefined ? config : { ...config, [name]: Number(config[name]) * (1 + 2 * Number.EPSILON) };
}

const BALL_SCENE = `<mujoco>
  <worldbody><body name="ball"><joint name="rail" type="slide"/><geom size="0.1"/></body></worldbody>
  <actuator><motor joint="rail"/></actuator>
</mujoco>`;
/** The evaluator has only AleEnv or takes no benchmark files, or no spec can have the name. */
const NO_OWN_BENCHMARK = [Code.Unimplemented, Code.PermissionDenied, Code.InvalidArgument];

/** The origin of an attempt at a trivial spec that bears the benchmark's name. */
async function originOfNamesake({ harness, target }: Probe): Promise<string | undefined> {
  const [{ name }] = (await harness.listBenchmarks({ name: target.benchmark })).benchmarks;
  const spec = JSON.stringify({ name, scene: "ball.xml", success: { joint_below: ["rail", 1] } });
  const files = Object.fromEntries(textFiles({ "namesake.json": spec, "ball.xml": BALL_SCENE }));
  const task = { benchmarkFiles: { entry: "namesake.json", files }, nEpisodes: 1 };
  const { attempt, envId } = await harness.submit({ subject: { case: "task", value: task } });
  await harness.closeEnv({ envId });
  return attempt?.origin;
}

export const RECEIPT_RULES: Rule[] = [
  {
    name: "a result says that its benchmark is the served one",
    async check(probe) {
      const { origin } = await anyReceipt(probe, 1);
      demand(origin === "served", `the receipt's origin is ${origin ?? "absent"}`);
    },
  },
  {
    name: "other files under the benchmark's name are marked as submitted",
    async check(probe) {
      const origin = await originOfNamesake(probe).catch((error) => {
        const isOutOfReach = NO_OWN_BENCHMARK.includes(ConnectError.from(error).code);
        throw isOutOfReach ? new NotApplicable("no spec of that name can be submitted") : error;
      });
      demand(origin === "submitted", `the attempt's origin is ${origin || "absent"}`);
    },
  },
  {
    name: "each try at a benchmark has a higher number, whatever its env_config and length",
    async check(probe) {
      const first = await anyReceipt(probe, 1);
      const same = first.task.env_config as JsonObject;
      const lookalike = lookalikeConfig(JSON.parse((await probe.official(1)).spec.manifestJson), same);
      // The value may stand at the end of its range, and an adapter may refuse the key.
      const other = await probe.official(1, lookalike).then(
        () => lookalike,
        () => same,
      );
      const receipts = [first, await anyReceipt(probe, 1, other), await anyReceipt(probe, 2)];
      const numbers = receipts.map(({ attempt }) => attempt.number);
      demand(numbers[0] < numbers[1] && numbers[1] < numbers[2], `three tries had the numbers ${numbers.join(", ")}`);
    },
  },
  {
    name: "batches of different lengths share no seeds",
    async check(probe) {
      const [short, long] = [await runBatch(probe, 1), await runBatch(probe, 2)];
      demand(short.seed_commitment !== long.seed_commitment, "batches of 1 and 2 episodes have one seed commitment");
    },
  },
];
