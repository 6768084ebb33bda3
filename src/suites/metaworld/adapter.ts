import type { SuiteAdapter } from "../../env/suite-adapter.ts";
import { MT50, SUITE } from "./names.ts";
import { summaryOf } from "./summaries.ts";

export const adapter: SuiteAdapter = {
  name: SUITE,
  list: () => [summaryOf(), ...MT50.map((task) => summaryOf(task))],
  open: async (entry, files) => (await import("./open.ts")).openMetaWorld(entry, files),
};
