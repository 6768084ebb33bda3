import { useCallback, useEffect, useState } from "react";
import { advise } from "../submit/evaluator-store.ts";

const POLL_MS = 1000;

interface Polled<T> {
  value?: T;
  failure?: string;
  reload(): void;
}

/** Reads when `read` changes, and again each second for as long as `isChanging`. Both must keep their identity. */
export function usePolled<T>(read: () => Promise<T>, isChanging: (value: T) => boolean): Polled<T> {
  const [state, setState] = useState<Omit<Polled<T>, "reload">>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((earlier) => earlier + 1), []);
  useEffect(() => {
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    read().then(
      (value) => {
        if (!isCurrent) return;
        setState({ value });
        if (isChanging(value)) timer = setTimeout(reload, POLL_MS);
      },
      (error) => isCurrent && setState(({ value }) => ({ value, failure: advise(error) })),
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [read, isChanging, reload, round]);
  return { ...state, reload };
}
