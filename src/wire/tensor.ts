import { create } from "@bufbuild/protobuf";
import { BenchwrightError } from "../document/error.ts";
import type { Space } from "../robots/controller.ts";
import { DType, SpaceSchema, type Tensor, TensorSchema, type Space as WireSpace } from "./gen/ale/v1/ale_env_pb.ts";

type Dtype = Space["dtype"];

const WIRE_DTYPES: Record<Dtype, DType> = {
  float64: DType.FLOAT64,
  float32: DType.FLOAT32,
  int32: DType.INT32,
  int64: DType.INT64,
  uint8: DType.UINT8,
  bool: DType.BOOL,
};

// Every host that runs WebAssembly keeps typed arrays little-endian, as the wire does.
const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

function dtypeOf(wire: DType): Dtype {
  if (wire === DType.UNSPECIFIED) return "float64";
  const dtype = (Object.keys(WIRE_DTYPES) as Dtype[]).find((name) => WIRE_DTYPES[name] === wire);
  if (!dtype) throw new BenchwrightError("bad-tensor", `The tensor's dtype ${wire} is unknown.`);
  return dtype;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function toTensor(values: ArrayLike<number>, shape = [values.length], dtype: Dtype = "float64"): Tensor {
  const array = dtype === "int64" ? BigInt64Array.from(Array.from(values), BigInt) : new ARRAYS[dtype](values);
  return create(TensorSchema, { dtype: WIRE_DTYPES[dtype], shape, data: new Uint8Array(array.buffer) });
}

/** A tensor's numbers, row after row. One without a shape is as long as its numbers. */
export function fromTensor({ dtype: wireDtype, shape, data, values }: Tensor): Float64Array {
  if (data.length > 0 && values.length > 0) {
    throw new BenchwrightError("bad-tensor", "A tensor has either `data` or `values`, not both.");
  }
  const dtype = dtypeOf(wireDtype);
  if (data.length % ARRAYS[dtype].BYTES_PER_ELEMENT !== 0) {
    throw new BenchwrightError("bad-tensor", `${data.length} bytes are not a whole number of ${dtype} values.`);
  }
  // The copy is aligned, which a view into the message need not be.
  const array = data.length > 0 ? new ARRAYS[dtype](new Uint8Array(data).buffer) : values;
  if (shape.length > 0 && sizeOf(shape) !== array.length) {
    const needed = `A tensor of shape [${shape.join(", ")}] needs ${sizeOf(shape)} ${dtype} values`;
    throw new BenchwrightError("bad-tensor", `${needed}, but has ${array.length}.`);
  }
  return array instanceof BigInt64Array ? Float64Array.from(array, Number) : new Float64Array(array);
}

/** The terms in the order of `spaces`, which a map on the wire does not keep. */
export function fromObservation(
  tensors: Record<string, Tensor>,
  spaces: readonly { name: string }[],
): Record<string, Float64Array> {
  return Object.fromEntries(spaces.map(({ name }) => [name, fromTensor(tensors[name])]));
}

export function toWireSpace({ name, dtype, shape, low, high, discrete }: Space): WireSpace {
  const bounded = low.some(Number.isFinite) || high.some(Number.isFinite);
  return create(SpaceSchema, { name, dtype: WIRE_DTYPES[dtype], shape, discrete, ...(bounded && { low, high }) });
}

export function fromWireSpace({ name, dtype, shape, low, high, discrete }: WireSpace): Space {
  const filled = (bounds: number[], absent: number): number[] =>
    bounds.length > 0 ? bounds : new Array<number>(sizeOf(shape)).fill(absent);
  return { name, dtype: dtypeOf(dtype), shape, low: filled(low, -Infinity), high: filled(high, Infinity), discrete };
}
