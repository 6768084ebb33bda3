export { initialize, load, resolve } from "../src/evaluator/adapters/import-hooks.ts";
