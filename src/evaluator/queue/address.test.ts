import { expect, test } from "vitest";
import { describeRedisError, parseQueueAddress } from "./address.ts";

test.each([
  ["redis://cache", "redis://cache:6379/0", { host: "cache", port: 6379, db: 0, password: "apart" }],
  ["redis://:p%40ss@cache:7000/2", "redis://cache:7000/2", { port: 7000, db: 2, password: "p@ss" }],
  ["redis://:p@ss@cache/", "redis://cache:6379/0", { host: "cache", password: "p@ss" }],
  ["rediss://ada:pw@[::1]", "rediss://[::1]:6379/0", { host: "::1", username: "ada", password: "pw", tls: {} }],
])("%s is shown as %s", (url, shown, options) => {
  expect(parseQueueAddress({ url, password: "apart" })).toMatchObject({ shown, options });
});

test.each([
  "",
  "hunter2:6379",
  "http://:hunter2@cache",
  "redis://:hunter2/x@cache",
  "redis://ada:12/hunter2@cache",
  "redis://ada:12#hunter2@cache",
  "redis://:hunter2%@cache",
  "redis://cache?password=hunter2",
])("%j is refused without being quoted", (url) => {
  expect(() => parseQueueAddress({ url })).toThrow(/^--queue takes (?!.*hunter2)/);
});

test("the arguments that Redis quotes are cut from its error", () => {
  const error = new Error("ERR unknown command 'auth', with args beginning with: 'hunter2' ");
  expect(describeRedisError(error)).toBe("ERR unknown command 'auth'");
  expect(describeRedisError(new AggregateError([new Error("refused.")]))).toBe("refused");
});
