import type { SuiteAdapter } from "../../env/suite-adapter.ts";
import { SUITE, summaryOf, TASKS } from "./tasks.ts";

export const adapter: SuiteAdapter = {
  name: SUITE,
  list: () => [summaryOf(), ...TASKS.map((task) => summaryOf(task))],
  open: async (entry, _files, carried) => (await import("./open.ts")).openPlayground(entry, carried),
};
