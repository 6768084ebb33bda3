// The packs of the `benchwright studio` that serves this page, whose evaluator needs a copy of its own.
import { zipSync } from "fflate";
import { packStore } from "#pack-store";
import { fromErrorReport } from "../../core/error.ts";
import { LICENSE, type PackOrigin } from "../../files/packs/install.ts";
import { type Pack, readPackIndex } from "../../files/packs/packs.ts";
import { launch } from "../app/launch.ts";

export interface LocalPacks {
  installed: string[];
  assets_url: string;
}

function request(path: string, init?: RequestInit): Promise<Response> {
  return fetch(`/api/packs${path}`, { ...init, headers: { authorization: `Bearer ${launch.token}` } });
}

/** Nothing on a static host. */
export async function askLocalPacks(): Promise<LocalPacks | undefined> {
  if (launch.token === undefined) return undefined;
  return request("")
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
}

export function localOrigin({ name }: Pack): PackOrigin {
  return {
    name: "The copy that benchwright studio holds",
    async read(path, signal) {
      const response = await request(`/${name}?${new URLSearchParams({ path })}`, { signal });
      if (!response.ok) throw fromErrorReport(await response.json());
      return response.status === 204 ? undefined : new Uint8Array(await response.arrayBuffer());
    },
  };
}

/** Sends this browser's copy, so that nothing is downloaded twice. */
export async function shareWithLocal(pack: Pack): Promise<void> {
  const files: Record<string, Uint8Array> = {};
  for (const path of [...(await readPackIndex(pack)).keys(), LICENSE]) {
    const bytes = await packStore.read(pack, path);
    if (bytes) files[path] = bytes;
  }
  const response = await request(`/${pack.name}`, { method: "PUT", body: new Blob([zipSync(files, { level: 0 })]) });
  if (!response.ok) throw fromErrorReport(await response.json());
}
