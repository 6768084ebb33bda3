import type { Command } from "commander";
import type { InstallProgress, PackOrigin } from "../../files/packs/install.ts";
import type { Pack } from "../../files/packs/packs.ts";
import { formatTable, printResult } from "../output.ts";

const PROGRESS_LINES = 10;

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** One line that is rewritten on a terminal, and a few in a log. */
function showProgress({ files, totalFiles, bytes, waitSeconds }: InstallProgress): void {
  if (waitSeconds !== undefined) {
    console.error(
      `${process.stderr.isTTY ? "\r" : ""}The server limits its rate. Going on in ${Math.ceil(waitSeconds)} s.`,
    );
    return;
  }
  const line = `${files}/${totalFiles} files, ${megabytes(bytes)}`;
  const isLast = files === totalFiles;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${isLast ? "\n" : ""}`);
  else if (isLast || files % Math.ceil(totalFiles / PROGRESS_LINES) === 0) console.error(line);
}

async function originOf(pack: Pack, from: string | undefined): Promise<PackOrigin> {
  if (from !== undefined) {
    const { listingAt } = await import("../../files/packs/listing.node.ts");
    const { requirePack } = await import("../../files/packs/listing.ts");
    return requirePack(pack, await listingAt(from));
  }
  const { assetsUrl } = await import("../../files/home.node.ts");
  const { downloadOrigin } = await import("../../files/packs/download.ts");
  const origin = downloadOrigin(pack, assetsUrl());
  console.error(`Downloading ${pack.title} (about ${pack.megabytes} MB, ${pack.license} licence) from ${origin.name}`);
  return origin;
}

async function add(name: string, { from, json }: { from?: string; json?: boolean }): Promise<void> {
  const { packNamed } = await import("../../files/packs/packs.ts");
  const { installPack } = await import("../../files/packs/install.ts");
  const { packStore } = await import("#pack-store");
  const pack = packNamed(name);
  // With a handler, Ctrl+C cannot end the process while it moves the files into place.
  const interrupt = new AbortController();
  process.once("SIGINT", () => interrupt.abort());
  const { files, bytes } = await installPack(pack, await originOf(pack, from), {
    signal: interrupt.signal,
    onProgress: showProgress,
  });
  const path = packStore.locate(pack);
  printResult(
    { pack: name, version: pack.version, files, bytes, path },
    json,
    () => `Installed ${pack.title} ${pack.version} (${files} files, ${megabytes(bytes)}) in ${path}`,
  );
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { PACKS } = await import("../../files/packs/packs.ts");
  const { packStore } = await import("#pack-store");
  const packs = await Promise.all(
    PACKS.map(async (pack) => {
      const { name, version, license, repository, commit } = pack;
      const installed = await packStore.has(pack);
      return { name, version, license, repository, commit, installed, path: installed ? packStore.locate(pack) : null };
    }),
  );
  printResult({ packs }, json, () =>
    formatTable([
      ["Pack", "Version", "Licence", "Installed in"],
      ...packs.map(({ name, version, license, path }) => [name, version, license, path ?? "not installed"]),
    ]),
  );
}

async function remove(name: string, { json }: { json?: boolean }): Promise<void> {
  const { packNamed } = await import("../../files/packs/packs.ts");
  const { packStore } = await import("#pack-store");
  const pack = packNamed(name);
  const removed = await packStore.has(pack);
  await packStore.remove(pack);
  printResult({ pack: name, removed }, json, () => `${pack.title} ${removed ? "is removed" : "was not installed"}.`);
}

export function register(program: Command): void {
  const assets = program.command("assets").description("install the third-party data that some suites need");
  assets
    .command("add")
    .description("download a pack, or install it from a copy")
    .argument("<pack>", "one that `assets list` shows")
    .option("--from <path>", "a folder or zip: an upstream checkout, or the bare assets")
    .action(add);
  assets.command("list").description("list the packs, and where they are installed").action(list);
  assets.command("remove").description("delete an installed pack").argument("<pack>").action(remove);
  for (const command of assets.commands) command.option("--json", "print one JSON document");
}
