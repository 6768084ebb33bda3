import type { SuiteAdapter } from "../../env/suite-adapter.ts";
import { OFFICIAL_TASKS, SUITE, summaryOf, WHOLE } from "./names.ts";

export const adapter: SuiteAdapter = {
  name: SUITE,
  list: () => [WHOLE, ...OFFICIAL_TASKS].map(summaryOf),
  open: async (entry, _files, carried) => (await import("./open.ts")).openLibero(entry, carried),
};
