import { create, type JsonObject } from "@bufbuild/protobuf";
import {
  type ResetResponse,
  ResetResponseSchema,
  type StepResponse,
  StepResponseSchema,
  type Tensor,
} from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { toTensor } from "../../wire/tensor.ts";
import type { EnvSpec, Frame, Steps } from "../hosting/hosted.ts";

function plainValue(_: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return [...(value as Uint8Array)];
  return typeof value === "bigint" ? String(value) : value;
}

function isPlain(value: unknown): boolean {
  return typeof value === "boolean" || typeof value === "string" || Number.isFinite(value);
}

function toJson(info: Frame["info"]): JsonObject {
  return Object.values(info).every(isPlain) ? (info as JsonObject) : JSON.parse(JSON.stringify(info, plainValue));
}

function fieldsOf(
  spec: EnvSpec,
  { observation, info }: Frame,
): { observation: Record<string, Tensor>; info: JsonObject } {
  const terms = spec.observationSpaces.map(({ name, shape, dtype }) => [
    name,
    toTensor(observation[name], shape, dtype),
  ]);
  return { observation: Object.fromEntries(terms), info: toJson(info) };
}

export function resetReply(
  spec: EnvSpec,
  frame: Frame,
  place: { scenario: string; episode?: number; seedIgnored?: boolean },
): ResetResponse {
  return create(ResetResponseSchema, { ...fieldsOf(spec, frame), ...place });
}

export function stepReply(spec: EnvSpec, steps: Steps): StepResponse {
  const { rewards, terminated, truncated } = steps;
  const { observation, info } = fieldsOf(spec, steps);
  const reward = rewards.reduce((total, each) => total + each, 0);
  return create(StepResponseSchema, {
    observation,
    reward,
    terminated,
    truncated,
    info,
    stepsTaken: rewards.length,
  });
}
