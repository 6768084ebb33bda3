import { create, type JsonObject } from "@bufbuild/protobuf";
import {
  type ResetResponse,
  ResetResponseSchema,
  type StepResponse,
  StepResponseSchema,
  type Tensor,
} from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { toTensor } from "../../wire/tensor.ts";
import type { EnvSpec, Observed, Steps } from "../hosting/hosted.ts";

function plainValue(_: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return [...(value as Uint8Array)];
  return typeof value === "bigint" ? String(value) : value;
}

function isPlain(value: unknown): boolean {
  return typeof value === "boolean" || typeof value === "string" || Number.isFinite(value);
}

export function toJson(info: Observed["info"]): JsonObject {
  return Object.values(info).every(isPlain) ? (info as JsonObject) : JSON.parse(JSON.stringify(info, plainValue));
}

/** In practice, the caller is told of a fault. */
export function practiceInfo({ info, fault }: Pick<Steps, "info" | "fault">): Observed["info"] {
  return fault ? { ...info, fault: fault.code, fault_message: fault.message } : info;
}

function tensorsOf({ observationSpaces }: EnvSpec, observation: Observed["observation"]): Record<string, Tensor> {
  return Object.fromEntries(
    observationSpaces.map(({ name, shape, dtype }) => [name, toTensor(observation[name], shape, dtype)]),
  );
}

export function resetReply(
  spec: EnvSpec,
  { observation, info }: Observed,
  place: { scenario: string; episode?: number; seedIgnored?: boolean },
): ResetResponse {
  return create(ResetResponseSchema, { observation: tensorsOf(spec, observation), info: toJson(info), ...place });
}

export function stepReply(spec: EnvSpec, { observation, info, rewards, terminated, truncated }: Steps): StepResponse {
  return create(StepResponseSchema, {
    observation: tensorsOf(spec, observation),
    reward: rewards.reduce((total, each) => total + each, 0),
    terminated,
    truncated,
    info: toJson(info),
    stepsTaken: rewards.length,
  });
}
