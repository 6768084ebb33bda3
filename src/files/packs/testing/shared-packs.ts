import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, vi } from "vitest";
import { installPack, type PackOrigin } from "../install.ts";
import { listingAt } from "../listing.node.ts";
import { requirePack } from "../listing.ts";
import { packNamed } from "../packs.ts";

export const SHARED = fileURLToPath(new URL("../../../../../shared", import.meta.url));

/** Gives the calling test file a home of its own, with each pack installed from its origin or its path under `../shared`. */
export function useSharedPacks(origins: Record<string, string | PackOrigin>): void {
  const home = mkdtempSync(join(tmpdir(), "benchwright-"));
  beforeAll(async () => {
    vi.stubEnv("BENCHWRIGHT_HOME", home);
    for (const [name, from] of Object.entries(origins)) {
      const pack = packNamed(name);
      const origin = typeof from === "string" ? await requirePack(pack, await listingAt(join(SHARED, from))) : from;
      await installPack(pack, origin);
    }
  });
  afterAll(() => rmSync(home, { recursive: true }));
}
