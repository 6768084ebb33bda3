import { BenchwrightError, type ErrorReport, fromErrorReport } from "../../core/error.ts";
import type { WorkspaceStorage } from "./storage.ts";

const POLL_MS = 1000;
const CAME_SECOND = 412;
const ABSENT = 404;

/** The folder of `benchwright studio DIR`. */
export function folderStorage(token: string): WorkspaceStorage {
  async function request(path: string | undefined, init: RequestInit = {}, allowed?: number): Promise<Response> {
    const address = path === undefined ? "api/folder" : `api/folder?${new URLSearchParams({ path })}`;
    const headers = { authorization: `Bearer ${token}`, ...init.headers };
    const response = await fetch(address, { ...init, headers }).catch(() => undefined);
    if (response && (response.ok || response.status === allowed)) return response;
    if (response?.headers.get("content-type") === "application/json")
      throw fromErrorReport((await response.json()) as ErrorReport);
    throw new BenchwrightError(
      "folder-unreachable",
      'The folder cannot be reached. Run "benchwright studio DIR" again and open the address that it prints.',
    );
  }

  const stampOf = (response: Response): string => response.headers.get("etag") ?? "";

  return {
    list: async () => new Map((await (await request(undefined)).json()).files),
    async read(path) {
      const response = await request(path, {}, ABSENT);
      return response.ok
        ? { bytes: new Uint8Array(await response.arrayBuffer()), stamp: stampOf(response) }
        : undefined;
    },
    async write(path, bytes, base) {
      const headers: HeadersInit = base === undefined ? { "if-none-match": "*" } : { "if-match": base };
      const response = await request(
        path,
        { method: bytes ? "PUT" : "DELETE", body: bytes as BodyInit, headers },
        CAME_SECOND,
      );
      return response.ok ? stampOf(response) : undefined;
    },
    watch(listener) {
      setInterval(() => document.hidden || listener(), POLL_MS);
    },
  };
}
