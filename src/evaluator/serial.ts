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

/** The same for each key by itself. A key with no work is forgotten. */
export function createSerials(): <T>(key: string, work: () => Promise<T>) => Promise<T> {
  const queues = new Map<string, { inTurn: Serial; length: number }>();
  return (key, work) => {
    const queue = queues.get(key) ?? { inTurn: createSerial(), length: 0 };
    queues.set(key, queue);
    queue.length++;
    return queue.inTurn(work).finally(() => --queue.length === 0 && queues.delete(key));
  };
}
