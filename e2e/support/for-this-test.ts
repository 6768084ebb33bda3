import { onTestFinished } from "vitest";

/** A server that is killed when the test ends. */
export async function forThisTest<T extends { stop(signal): unknown }>(starting: Promise<T>) {
  const started = await starting;
  onTestFinished(() => started.stop("SIGKILL"));
  return started;
}
