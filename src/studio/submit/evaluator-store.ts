import { create } from "zustand";
import { BenchwrightError } from "../../core/error.ts";
import { createEvaluatorClient, type EvaluatorClient, explainCallFailure } from "../../wire/client.ts";
import type { BenchmarkInfo, Challenge, GetInfoResponse } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { launch } from "../app/launch.ts";
import { readHistory, resetHistory, useHistory } from "./history-store.ts";
import { noteFirstSeen } from "./known-versions.ts";

const SESSION_KEY = "benchwright.1.evaluator";
const CONNECT_TIMEOUT_MS = 30_000;

export interface Connection {
  url: string;
  client: EvaluatorClient;
  info: GetInfoResponse;
  benchmarks: BenchmarkInfo[];
  challenges: Challenge[];
}

interface EvaluatorState {
  /** The address last tried. */
  url: string;
  connecting: boolean;
  connection?: Connection;
  failure?: string;
  /** How many times the user has asked for all to be read again. */
  refreshes: number;
}

export const useEvaluator = create<EvaluatorState>(() => ({ url: "", connecting: false, refreshes: 0 }));

/** Ends everything that belongs to the current connection. */
let lifetime = new AbortController();

/** What went wrong with a call, and what to do about it. */
export function advise(error: unknown): string {
  const { code, message } = explainCallFailure(error);
  const { url } = useEvaluator.getState();
  if (code === "evaluator-unreachable" || code === "deadline-exceeded")
    return `Cannot reach an evaluator at ${url}. Check the address, that "benchwright serve" is running there, and that it was given --allow-origin ${location.origin}.`;
  if (code === "unimplemented") return `${url} answers, but not as an evaluator. Check the address and the port.`;
  if (code === "unauthenticated")
    return `The evaluator refused the token. Ask its operator for one ("benchwright token"), or open the address that "benchwright studio" printed.`;
  return message;
}

async function listOffers(client: EvaluatorClient): Promise<Pick<Connection, "benchmarks" | "challenges">> {
  const [{ benchmarks }, { challenges }] = await Promise.all([client.listBenchmarks({}), client.listChallenges({})]);
  return { benchmarks, challenges };
}

async function update(read: (client: EvaluatorClient) => Promise<Partial<Connection>>): Promise<void> {
  const client = useEvaluator.getState().connection?.client;
  if (!client) return;
  const news = await read(client);
  useEvaluator.setState(({ connection }) =>
    connection?.client === client ? { connection: { ...connection, ...news } } : {},
  );
}

/** Reads the evaluator's benchmarks and challenges again. */
export function refreshOffers(): Promise<void> {
  return update(listOffers);
}

/** For their counts of attempts and their leaderboards. Nobody asked for it, so a failure is not reported. */
export function refreshChallenges(): void {
  update(async (client) => ({ challenges: (await client.listChallenges({})).challenges })).catch(() => undefined);
}

/** Reads again all that is shown. */
export async function refresh(): Promise<void> {
  useEvaluator.setState(({ refreshes }) => ({ refreshes: refreshes + 1 }));
  await Promise.all([refreshOffers(), readHistory()]);
}

export function disconnect(): void {
  lifetime.abort();
  lifetime = new AbortController();
  sessionStorage.removeItem(SESSION_KEY);
  resetHistory();
  useEvaluator.setState({ connection: undefined, connecting: false, failure: undefined });
}

function parseAddress(typed: string): URL {
  const text = /^\w+:\/\//.test(typed) ? typed : `http://${typed}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new BenchwrightError("bad-address", `"${typed}" is not an address such as http://127.0.0.1:50051.`);
}

/** An empty token means this studio's own, which goes to its own origin and nowhere else. */
export async function connect(typedUrl: string, typedToken: string): Promise<void> {
  disconnect();
  const { signal } = lifetime;
  useEvaluator.setState({ url: typedUrl, connecting: true });
  try {
    const address = parseAddress(typedUrl.trim());
    const url = (address.origin + address.pathname).replace(/\/$/, "");
    const token = typedToken.trim() || (address.origin === location.origin ? launch.token : undefined);
    if (/[^!-~]/.test(token ?? "")) throw new BenchwrightError("unauthenticated", "Not a token.");
    const client = createEvaluatorClient({ url, token });
    const info = await client.getInfo({}, { signal, timeoutMs: CONNECT_TIMEOUT_MS });
    if (signal.aborted) return;
    const onRefusal = (error: unknown): void =>
      useEvaluator.setState({ connection: undefined, failure: advise(error) });
    resetHistory({ client, signal, onCharge: refreshChallenges, onRefusal });
    const [offers] = await Promise.all([listOffers(client), readHistory()]);
    if (signal.aborted) return;
    // For this tab only: it outlives a reload, and a harness token is not left in the browser.
    sessionStorage.setItem(SESSION_KEY, JSON.stringify({ url, token: typedToken }));
    if (info.role === "harness") noteFirstSeen(url, offers.benchmarks);
    useHistory.setState(({ attempts }) => ({ shownId: attempts[0]?.id }));
    useEvaluator.setState({ url, connecting: false, connection: { url, client, info, ...offers } });
  } catch (error) {
    if (!signal.aborted) useEvaluator.setState({ connecting: false, failure: advise(error) });
  }
}

/** Returns to this tab's evaluator, or else to the one that serves the studio. A static host has none. */
async function reconnect(): Promise<void> {
  const earlier = JSON.parse(sessionStorage.getItem(SESSION_KEY) ?? "null");
  if (earlier) await connect(earlier.url, earlier.token);
  else if (launch.token) await connect(location.origin, "");
}

const reconnected = reconnect();

/** The key with which the connected evaluator signs receipts, if there is one and it answers. */
export async function evaluatorKey(): Promise<string | undefined> {
  await reconnected;
  const client = useEvaluator.getState().connection?.client;
  return (await client?.getSigningKey({}).catch(() => undefined))?.publicKey;
}
