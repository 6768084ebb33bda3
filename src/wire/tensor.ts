import { create } from "@bufbuild/protobuf";
import { DTYPE_NAMES, DTYPES, type Dtype, type FlatArray, fromBytes, sizeOf, toBytes } from "../core/array.ts";
import { BenchwrightError } from "../core/error.ts";
import { type Space, withEveryBound } from "../core/space.ts";
import type { Observation } from "../env/env.ts";
import { DType, SpaceSchema, type Tensor, TensorSchema, type Space as WireSpace } from "./gen/ale/v1/ale_env_pb.ts";

const WIRE_DTYPES = Object.fromEntries(
  DTYPE_NAMES.map((dtype) => [dtype, DType[dtype.toUpperCase() as Uppercase<Dtype>]]),
);

function dtypeOf(wire: DType): Dtype {
  if (wire === DType.UNSPECIFIED) return "float64";
  const dtype = DTYPE_NAMES.find((name) => WIRE_DTYPES[name] === wire);
  if (!dtype) throw new BenchwrightError("bad-tensor", `The tensor's dtype ${wire} is unknown.`);
  return dtype;
}

export function toTensor(values: ArrayLike<number>, shape = [values.length], dtype: Dtype = "float64"): Tensor {
  return create(TensorSchema, { dtype: WIRE_DTYPES[dtype], shape, data: toBytes(dtype, values) });
}

/** A tensor's numbers, row after row. One without a shape is as long as its numbers. */
export function fromTensor({ dtype: wireDtype, shape, data, values }: Tensor): FlatArray {
  if (data.length > 0 && values.length > 0) {
    throw new BenchwrightError("bad-tensor", "A tensor has either `data` or `values`, not both.");
  }
  const dtype = dtypeOf(wireDtype);
  if (data.length % DTYPES[dtype].array.BYTES_PER_ELEMENT !== 0) {
    throw new BenchwrightError("bad-tensor", `${data.length} bytes are not a whole number of ${dtype} values.`);
  }
  const array = values.length > 0 ? new Float64Array(values) : fromBytes(dtype, data);
  if (shape.length > 0 && sizeOf(shape) !== array.length) {
    const needed = `A tensor of shape [${shape.join(", ")}] needs ${sizeOf(shape)} ${dtype} values`;
    throw new BenchwrightError("bad-tensor", `${needed}, but has ${array.length}.`);
  }
  return array;
}

/** The terms in the order of `spaces`, which a map on the wire does not keep. */
export function fromObservation(tensors: Record<string, Tensor>, spaces: readonly Space[]): Observation {
  return Object.fromEntries(spaces.map(({ name }) => [name, fromTensor(tensors[name])])) as Observation;
}

/** Bounds are sent for each element, or not at all where they say nothing, as 0 and 255 do of a uint8 image. */
export function toWireSpace(space: Space): WireSpace {
  const { name, dtype, shape, discrete, labels } = space;
  const [least, most] = dtype === "uint8" && shape.length > 1 && !discrete ? [0, 255] : [-Infinity, Infinity];
  const isBounded = space.low.some((bound) => bound > least) || space.high.some((bound) => bound < most);
  const { low, high } = isBounded ? withEveryBound(space) : { low: [], high: [] };
  return create(SpaceSchema, { name, dtype: WIRE_DTYPES[dtype], shape, discrete, low, high, labels });
}

export function fromWireSpace({ name, dtype: wireDtype, shape, low, high, discrete }: WireSpace): Space {
  const dtype = dtypeOf(wireDtype);
  const [least, most] = dtype === "uint8" ? [0, 255] : [-Infinity, Infinity];
  return { name, dtype, shape, low: low.length > 0 ? low : [least], high: high.length > 0 ? high : [most], discrete };
}

export function actionSpaceOf({ action = create(SpaceSchema) }: { action?: WireSpace }): Space {
  return withEveryBound(fromWireSpace(action));
}
