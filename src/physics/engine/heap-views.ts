type View = Float64Array | Int32Array;
type ViewMaker = new (heap: ArrayBufferLike, start: number, length: number) => View;

/** Puts views back on the heap after its growth has detached them. It calls nothing in the engine. */
export type Renew = (heap: ArrayBufferLike) => void;

/** Gives `target` the arrays `names` of an engine object as plain properties, which cost nothing to read. */
export function viewArrays(source: object, names: readonly string[], target: object): Renew {
  const places = names.map((name) => {
    const view: View = Reflect.get(source, name);
    // A detached view refuses even to be filled with nothing.
    Object.defineProperty(target, name, { value: view.length > 0 ? view : view.slice(), writable: true });
    return { name, Maker: view.constructor as ViewMaker, start: view.byteOffset, length: view.length };
  });
  return (heap) => {
    for (const { name, Maker, start, length } of places)
      if (length > 0) Reflect.set(target, name, new Maker(heap, start, length));
  };
}
