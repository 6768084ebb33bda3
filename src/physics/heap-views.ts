/** Getters for the arrays `names` of an engine object. Each keeps its view until the heap grows and detaches it. */
export function heapViews<Views>(source: object, names: readonly (keyof Views & string)[]): Views {
  const views = {};
  for (const name of names) {
    let view: ArrayLike<number> = Reflect.get(source, name);
    const isEmpty = view.length === 0;
    if (isEmpty) view = new (view.constructor as Float64ArrayConstructor)(0);
    Object.defineProperty(views, name, {
      enumerable: true,
      get(): ArrayLike<number> {
        if (view.length === 0 && !isEmpty) view = Reflect.get(source, name);
        return view;
      },
    });
  }
  return views as Views;
}
