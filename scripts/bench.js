// `npm run bench -- [NAME [ARGUMENT…]]` runs e2e/bench/NAME.ts; by default `speed`.
// A benchmark is a module that prints its figures, and sets `process.exitCode` where it misses a target.
import { readdirSync } from "node:fs";
import { runModules } from "./run-module.js";

const known = readdirSync("e2e/bench")
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -".ts".length));
const [name = "speed"] = process.argv.splice(2, 1);

if (known.includes(name)) {
  await runModules([`/e2e/bench/${name}.ts`]);
} else {
  console.error(`There is no benchmark "${name}". Known: ${known.join(", ")}.`);
  process.exitCode = 2;
}
