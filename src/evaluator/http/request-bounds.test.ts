import { create, toBinary, toJsonString } from "@bufbuild/protobuf";
import { describe, expect, it } from "vitest";
import { AleEnv } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { Evaluator } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { boundsOf, countBinary, countJson } from "./request-bounds.ts";

const { step, reset } = AleEnv.method;
const { stepMany, submit, createChallenge } = Evaluator.method;
const numbers = (count) => Array(count).fill(-1 / 3);
const files = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`"{${index}\\`, Uint8Array.of(1)]));
const calls = (count, value, kind = "step") => ({ calls: Array(count).fill({ call: { case: kind, value } }) });

describe.each([
  ["binary", countBinary, toBinary],
  ["JSON", countJson, toJsonString],
])("in %s", (_, count, encode) => {
  function check(method, request, lowered = {}) {
    const bytes = Buffer.from(encode(method.input, create(method.input, request)));
    const bounds = { ...boundsOf(method, DEFAULT_LIMITS), ...lowered };
    expect(bytes.length).toBeLessThan(bounds.bytes);
    count(method.input, bytes, bounds);
  }

  it("admits the largest requests that the limits allow", () => {
    check(step, { action: { shape: [10_000, 7], values: numbers(70_000) } });
    check(
      stepMany,
      calls(10_000, { envId: "env-1", sequence: 1n, action: { dtype: 1, shape: [7], values: numbers(7) } }),
    );
    const task = {
      benchmarkFiles: { entry: "a", files: files(10_000) },
      envConfig: { a: [1, null, true, { b: "c" }] },
      target: 1,
    };
    check(submit, { subject: { case: "task", value: task }, mode: 1, policy: { files: files(10_000) } });
    check(createChallenge, { challenge: { quota: 3, withholdResults: true, modes: [1, 2] } });
  });

  it("refuses long lists, also where their names are those of a tensor", () => {
    expect(() => check(stepMany, calls(10_100, {}))).toThrow("10000 entries");
    expect(() => check(submit, { policy: { files: files(10_100) } })).toThrow("10000 entries");
    expect(() => check(step, { action: { values: numbers(60) } }, { numbers: 50 })).toThrow("numbers");
    expect(() => check(reset, { options: { action: { values: numbers(10_100) } } })).toThrow("10000 entries");
    expect(() => check(stepMany, calls(20, { options: { values: numbers(90) } }, "reset"), { parts: 1000 })).toThrow(
      "fields and",
    );
  });
});

it.each([
  ["a message sent as a number", [0x08, 0]],
  ["a message longer than the request", [0x0a, 9, 0]],
  ["doubles that end inside one", [0x0a, 7, 0x0a, 5, 0x12, 3, 0x22, 1, 0]],
])("refuses %s, which the decoder would read otherwise than it was counted", (_, bytes) => {
  const counting = () => countBinary(stepMany.input, Buffer.from(bytes), boundsOf(stepMany, DEFAULT_LIMITS));
  expect(counting).toThrow("cannot be read");
});
