import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_LIMITS, type Limits } from "../../evaluator/limits.ts";
import { repeated, wholeNumber } from "../arguments.ts";
import { DEFAULT_PORT } from "../official/connection.ts";
import { logLevelOption } from "../official/log-level.ts";
import type { ServeFlags } from "../official/serve.ts";

/** Node's timers take 32 bits of milliseconds. */
const MOST_SECONDS = 2_000_000;

function limit(text: string): [keyof Limits, number] {
  const [name, value = ""] = text.split(/=(.*)/);
  if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
    throw new InvalidArgumentError(
      `Expected NAME=NUMBER, where NAME is one of ${Object.keys(DEFAULT_LIMITS).join(", ")}.`,
    );
  }
  return [name as keyof Limits, wholeNumber(1, name.endsWith("_seconds") ? MOST_SECONDS : 0x7fffffff)(value)];
}

function origin(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError("Expected an origin such as https://lab.example.");
}

export function register(program: Command): void {
  program
    .command("serve")
    .description("run an evaluator")
    .argument("[benchmark...]", "names, or spec or suite files (default: all that can be opened)")
    .option("--port <port>", "0 picks a free one", wholeNumber(0, 65535), DEFAULT_PORT)
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--data <dir>", "its database, with the secrets (default: evaluator/ in BENCHWRIGHT_HOME)")
    .option("--submissions <dir>", "the volume that submission_dir may name folders of")
    .option("--datasets <dir>", "the folder that robosuite's dataset_path may name files of")
    .option("--adapter <file:class>", "serve an EnvAdapter, or gymnasium:ID; may be repeated", repeated(String))
    .option("--workers <n>", "episodes of batches at once (default: one for each core)", wholeNumber(1, 256))
    .addOption(
      new Option("--queue <url>", "hand batches to `benchwright worker` processes through this Redis").conflicts(
        "workers",
      ),
    )
    .option("--tls-cert <file>", "a PEM certificate chain")
    .option("--tls-key <file>", "its PEM private key")
    .option("--allow-origin <origin>", "let that site's pages call it; may be repeated", repeated(origin))
    .option(
      "--allow-host <name>",
      "on loopback, answer to that name too; may be repeated",
      repeated((name) => name.toLowerCase()),
    )
    .option("--no-own-benchmarks", "refuse tasks that bring their own benchmark")
    .option("--limit <name=number>", "change a limit; may be repeated", repeated(limit))
    .addOption(logLevelOption())
    .option("--until-stdin-closes", "stop with the program that started it")
    .option("--json", "print the address as JSON")
    .action(async (benchmarks: string[], flags: ServeFlags) =>
      (await import("../official/serve.ts")).serve(benchmarks, flags),
    );
}
