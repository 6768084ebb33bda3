// `npm run bench -- [NAME [ARGUMENT…]]` runs e2e/bench/NAME.ts, or each file there in turn.
// A benchmark is a module that prints its figures, and sets `process.exitCode` where it misses a target.
import { readdirSync } from "node:fs";
import { runModules } from "./run-module.js";

const known = readdirSync("e2e/bench")
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -".ts".length));
const [name] = process.argv.splice(2, 1);

if (name === undefined || known.includes(name)) {
  await runModules((name ? [name] : known).map((each) => `/e2e/bench/${each}.ts`));
} else {
  console.error(`There is no benchmark "${name}". Known: ${known.join(", ")}.`);
  process.exitCode = 2;
}
