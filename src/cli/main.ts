import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { printFailure } from "./output.ts";

const WRONG_USAGE = 2;

const program = new Command("benchwright").description("Write, run and score robot benchmarks.").version(version);
program.exitOverride().showHelpAfterError("(add --help for usage)");

const commands = import.meta.glob<(program: Command) => void>(["./commands/*.ts", "!**/*.test.ts"], {
  import: "register",
  eager: true,
});
for (const register of Object.values(commands)) register(program);

try {
  await program.parseAsync();
} catch (error) {
  const json = process.argv.includes("--json");
  if (!(error instanceof CommanderError)) {
    printFailure(error, json);
    process.exitCode = 1;
  } else if (error.exitCode !== 0) {
    // Commander has already explained it on standard error.
    if (json) console.log(JSON.stringify({ status: "error", code: "usage", message: error.message }));
    process.exitCode = WRONG_USAGE;
  }
}
