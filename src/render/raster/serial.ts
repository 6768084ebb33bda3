let last = 0;

/** Tells a mesh or a texture from an earlier one that had the same address. */
export function nextSerial(): i32 {
  return ++last;
}
