import { BenchwrightError, type ErrorReport, fromErrorReport } from "../../core/error.ts";
import type { WorkspaceStorage, Write, WriteOutcome } from "./storage.ts";

const POLL_MS = 1000;
const CAME_SECOND = 412;
const ABSENT = 404;

/** The folder of `benchwright studio DIR`. Its token changes when that command is run again. */
export function folderStorage(token: () => string): WorkspaceStorage {
  async function request(query: Record<string, string>, init: RequestInit = {}, allowed?: number): Promise<Response> {
    const address = `api/folder?${new URLSearchParams(query)}`.replace(/\?$/, "");
    const headers = { authorization: `Bearer ${token()}`, ...init.headers };
    const response = await fetch(address, { ...init, headers }).catch(() => undefined);
    if (response && (response.ok || response.status === allowed)) return response;
    if (response?.headers.get("content-type") === "application/json")
      throw fromErrorReport((await response.json()) as ErrorReport);
    throw new BenchwrightError(
      "folder-unreachable",
      // Drafts are kept for each address, so the port must be the same.
      `The folder cannot be reached. Run "benchwright studio DIR --port ${location.port}" again and open the address that it prints.`,
    );
  }

  const stampOf = (response: Response): string => response.headers.get("etag") ?? "";

  async function writeOne({ path, bytes, base }: Write): Promise<WriteOutcome> {
    const headers: HeadersInit = base === undefined ? { "if-none-match": "*" } : { "if-match": base };
    const init = { method: bytes ? "PUT" : "DELETE", body: bytes as BodyInit, headers };
    const response = await request({ path }, init, CAME_SECOND);
    return response.ok ? stampOf(response) : undefined;
  }

  return {
    async list() {
      const { files, unlisted } = await (await request({})).json();
      return { stamps: new Map(files), unlisted };
    },
    async read(path) {
      const response = await request({ path }, {}, ABSENT);
      return response.ok
        ? { bytes: new Uint8Array(await response.arrayBuffer()), stamp: stampOf(response) }
        : undefined;
    },
    async write(writes) {
      const outcomes: WriteOutcome[] = [];
      for (const write of writes) {
        const last = outcomes.at(-1);
        const isDown = last instanceof BenchwrightError && ["folder-unreachable", "refused-token"].includes(last.code);
        outcomes.push(isDown ? last : await writeOne(write).catch((error: Error) => error));
      }
      return outcomes;
    },
    move: async (path, to) => void (await request({ path, to }, { method: "POST" })),
    watch(listener) {
      setInterval(() => document.hidden || listener(), POLL_MS);
      // Another tab was opened with a new token, and this one is hidden behind it.
      addEventListener("storage", listener);
    },
  };
}
