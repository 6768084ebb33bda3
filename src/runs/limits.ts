/** Of a practice run, for each member of a suite. */
export const DEFAULT_EPISODES = 10;
export const MOST_EPISODES = 1_000_000;
export const MOST_WORKERS = 256;
