export type Serial = <T>(work: () => Promise<T>) => Promise<T>;

/** Runs each piece of work once those before it have settled. */
export function createSerial(): Serial {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
