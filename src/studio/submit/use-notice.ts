import { useState } from "react";
import { shallow } from "zustand/shallow";
import { useEvaluator } from "./evaluator-store.ts";

/** Something that is said of `about`. It goes once any of that changes, or the user refreshes. */
export function useNotice<T = string>(...about: unknown[]): [T | undefined, (notice?: T) => void] {
  const now = [useEvaluator((state) => state.refreshes), ...about];
  const [said, setSaid] = useState<{ of: unknown[]; notice?: T }>({ of: now });
  if (!shallow(said.of, now)) setSaid({ of: now });
  return [said.notice, (notice) => setSaid(({ of }) => ({ of, notice }))];
}
