/** The most numbers that a batch holds, and the most items. */
const [MOST_NUMBERS, MOST_ITEMS] = [4096, 16];

/**
 * Gives a function that returns a new item of `size` numbers at each call. Items are made in batches: a physics step
 * evicts the allocator from the processor's caches, so that one typed array at a time costs several times as much.
 */
export function batchAllocator<Item>(make: () => Item, size: number): () => Item {
  const batch = Math.min(Math.ceil(MOST_NUMBERS / size), MOST_ITEMS);
  const spare: Item[] = [];
  return () => {
    if (spare.length === 0) while (spare.length < batch) spare.push(make());
    return spare.pop() as Item;
  };
}
