import { expect, test } from "vitest";
import { Backlog } from "./backlog.ts";

const ADA = { id: "ada", threads: 1 };
const BOB = { id: "bob", threads: 2 };

/** A batch of `count` episodes. `sent` lists their numbers as they enter the queue, and a job's id is its place there. */
function batch(count: number, signal?: AbortSignal) {
  const [sent, removed] = [[], []];
  const backlog = new Backlog({
    add: ({ job }) => String(sent.push(job.episode) - 1),
    remove: (id) => removed.push(id),
  });
  const ends = Array.from({ length: count }, (_, episode) => backlog.run({ episode }, signal).catch((error) => error));
  const reply = (place: number, worker, answer) =>
    backlog.take({ ticket: sent[place], jobId: String(place), worker: worker.id, ...answer });
  return { backlog, sent, removed, ends, reply };
}

test("two episodes for each thread are in the queue, however large the batch", () => {
  const { backlog, sent, reply } = batch(100);
  expect(sent).toEqual([]);
  backlog.staff([]);
  expect([sent, backlog.holdUp]).toEqual([[0], "No worker is connected."]);
  backlog.staff([ADA, BOB]);
  expect([sent, backlog.holdUp]).toEqual([[0, 1, 2, 3, 4, 5], undefined]);
  reply(2, ADA, { outcome: {} });
  expect([sent.length, backlog.size]).toEqual([7, 99]);
});

test("of an episode that ran twice, the first answer counts and the second changes nothing", async () => {
  const { backlog, sent, ends, reply } = batch(5);
  backlog.staff([ADA]);
  expect(backlog.resend(new Set(["0", "unknown"]))).toBe(1);
  reply(0, ADA, { outcome: { steps: 1 } });
  reply(2, BOB, { error: { code: "time-limit" } });
  expect(backlog.resend(new Set(["0", "2"]))).toBe(0);
  expect(await ends[0]).toEqual({ outcome: { steps: 1 } });
  expect([sent, backlog.size]).toEqual([[0, 1, 0, 2], 4]);
});

test("a declined episode goes back once, and the batch is held up only while every worker declines", () => {
  const { backlog, sent, reply } = batch(1);
  backlog.staff([ADA, BOB]);
  reply(0, ADA, { declined: "No pack." });
  reply(0, ADA, { declined: "No pack." });
  expect([sent, backlog.holdUp]).toEqual([[0, 0], undefined]);
  backlog.staff([ADA]);
  expect(backlog.holdUp).toBe("No worker can run this benchmark. No pack.");
  reply(1, ADA, { outcome: {} });
  expect(backlog.holdUp).toBeUndefined();
});

test("an episode that is always lost ends its batch", async () => {
  const { backlog, sent, ends } = batch(3);
  backlog.staff([ADA]);
  for (let beat = 0; beat < 200; beat++) backlog.resend(new Set([backlog.jobIds[0]]));
  expect((await Promise.all(ends)).map(({ code }) => code)).toEqual(["queue-lost", "queue-lost", "queue-lost"]);
  expect(sent.filter((episode) => episode === 0)).toHaveLength(100);
});

test("a cancelled batch takes its jobs out of the queue, and adds no more", async () => {
  const stop = new AbortController();
  const { backlog, sent, removed, ends } = batch(3, stop.signal);
  backlog.staff([ADA]);
  stop.abort("cancelled");
  expect(await Promise.all(ends)).toEqual(["cancelled", "cancelled", "cancelled"]);
  expect([sent, removed, backlog.size]).toEqual([[0, 1], ["0", "1"], 0]);
});
