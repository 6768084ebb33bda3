import type { SuiteAdapter } from "../../env/suite-adapter.ts";
import { SUITE, summaryOf, TASK_NAMES } from "./names.ts";

export const adapter: SuiteAdapter = {
  name: SUITE,
  list: () => [summaryOf(), ...TASK_NAMES.map((task) => summaryOf(task))],
  open: async (entry, _files, carried) => (await import("./open.ts")).openRobosuite(entry, carried),
};
