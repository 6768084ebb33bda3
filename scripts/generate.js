// Writes schemas/ and docs/predicates.md from the declarations.
import { runModules } from "./run-module.js";

await runModules(["/scripts/generate/write.ts"]);
