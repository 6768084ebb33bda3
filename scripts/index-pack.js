import { runModules } from "./run-module.js";

await runModules(["scripts/write-pack-index.ts"]);
