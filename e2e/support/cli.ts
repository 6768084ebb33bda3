import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const SHARED = join(PROJECT, "../shared");
export const CLI = join(PROJECT, "dist/node/cli.js");

/** A new folder outside the project, holding `files`. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "benchwright-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Runs the built command line to its end, with a home of its own unless `env` gives one. */
export function benchwright(args: string[], { cwd = PROJECT, env = {} }: { cwd?: string; env?: object } = {}) {
  const options = { cwd, env: { ...process.env, BENCHWRIGHT_HOME: scratchFolder(), ...env }, maxBuffer: 1 << 28 };
  return new Promise<{ status: number; stdout: string; stderr: string; json: () => ReturnType<typeof JSON.parse> }>(
    (resolve) => {
      execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
        resolve({ status: error ? Number(error.code ?? -1) : 0, stdout, stderr, json: () => JSON.parse(stdout) }),
      );
    },
  );
}
