// Keeps what a fixed camera sees of the fixed world. A layer is found by all that went into it, so it is never stale.
import { CAMERA_VIEW, HAZE, MOST_LIGHTS, STILL, TRANSPARENT } from "./constants";
import { DRAW_INPUT_BYTES, drawAt, drawCount } from "./draws";
import { LIGHT_BYTES, lightAt, lightCount, shadowingLights } from "./lights";
import { height, seen, width } from "./samples";
import { Scratch } from "./scratch";
import { VIEW_BYTES, viewAt } from "./view";

/** The draws of a layer are those with only `STILL` among these flags. */
export const LAYER_FLAGS = STILL | TRANSPARENT | HAZE;

const MOST_LAYERS = 16;
const MOST_BYTES: usize = 64 << 20;
const REMEMBERED = 64;

/** The layers, the last used first. Each is the lengths of its inputs and of its samples, and then both. */
const layers = memory.data(4 * MOST_LAYERS, 4);
const HEADER_BYTES: usize = 16;
let layerCount = 0;
let layerBytes: usize = 0;

/** Hashes of the inputs of the last frames. A layer is kept only once its inputs come again. */
const recent = memory.data(8 * REMEMBERED, 8);
let nextRecent = 0;

const inputs = new Scratch();
let inputBytes: usize = 0;

function note(from: usize, bytes: usize): void {
  memory.copy(inputs.extend(inputBytes + bytes) + inputBytes, from, bytes);
  inputBytes += bytes;
}

function noteNumbers(numbers: v128): void {
  v128.store(inputs.extend(inputBytes + 16) + inputBytes, numbers);
  inputBytes += 16;
}

function noteInputs(): void {
  inputBytes = 0;
  noteNumbers(i32x4(width, height, lightCount, shadowingLights));
  note(changetype<usize>(viewAt(CAMERA_VIEW)), VIEW_BYTES);
  note(changetype<usize>(lightAt(0)), MOST_LIGHTS * LIGHT_BYTES);
  for (let n = 0; n < drawCount; n++) {
    const draw = drawAt(n);
    if ((draw.flags & LAYER_FLAGS) !== STILL) continue;
    const texture = draw.texture;
    note(changetype<usize>(draw), DRAW_INPUT_BYTES);
    noteNumbers(i32x4(draw.mesh.serial, texture ? texture.serial : 0, 0, 0));
  }
}

function isOfInputs(layer: usize): bool {
  return load<usize>(layer) === inputBytes && memory.compare(layer + HEADER_BYTES, inputs.start, inputBytes) === 0;
}

function putFirst(layer: usize, place: i32): void {
  memory.copy(layers + 4, layers, 4 * place);
  store<usize>(layers, layer);
}

/** Where this frame's layer is kept, it becomes the samples that are seen. */
export function restoreLayer(): bool {
  noteInputs();
  for (let place = 0; place < layerCount; place++) {
    const layer = load<usize>(layers + 4 * place);
    if (!isOfInputs(layer)) continue;
    putFirst(layer, place);
    memory.copy(seen.nearness, layer + HEADER_BYTES + inputBytes, seen.bytes);
    return true;
  }
  return false;
}

/** Asked once in a frame, after `restoreLayer` has failed. */
export function isLayerWorthKeeping(): bool {
  if (seen.bytes > MOST_BYTES) return false;
  let hash: u64 = 0;
  for (let at: usize = 0; at < inputBytes; at += 8)
    hash = rotl(hash ^ load<u64>(inputs.start + at), 29) * 0x100000001b3;
  for (let n = 0; n < REMEMBERED; n++) if (load<u64>(recent + 8 * n) === hash) return true;
  store<u64>(recent + 8 * nextRecent, hash);
  nextRecent = (nextRecent + 1) % REMEMBERED;
  return false;
}

/** Keeps the samples that are seen as this frame's layer. */
export function keepLayer(): void {
  while (layerCount === MOST_LAYERS || layerBytes + seen.bytes > MOST_BYTES) {
    const oldest = load<usize>(layers + 4 * --layerCount);
    layerBytes -= load<usize>(oldest, 4);
    heap.free(oldest);
  }
  const layer = heap.alloc(HEADER_BYTES + inputBytes + seen.bytes);
  store<usize>(layer, inputBytes);
  store<usize>(layer, seen.bytes, 4);
  memory.copy(layer + HEADER_BYTES, inputs.start, inputBytes);
  memory.copy(layer + HEADER_BYTES + inputBytes, seen.nearness, seen.bytes);
  layerBytes += seen.bytes;
  putFirst(layer, layerCount++);
}
