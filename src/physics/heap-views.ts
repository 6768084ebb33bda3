type View = Float64Array | Int32Array;

/** Runs before each reading of an array whose `stage` is above 0. */
type Prepare = (stage: number) => void;

/**
 * Gives a maker of getters for the arrays `names` of an engine object. Each keeps its view until the heap grows and
 * detaches it. The getters sit on one prototype, where the compiler can inline them for every scene.
 */
export function heapViewMaker<Views>(
  names: readonly (keyof Views & string)[],
  stages: Partial<Record<keyof Views, number>> = {},
): (source: object, prepare?: Prepare) => Views {
  class HeapViews {
    readonly #source: object;
    readonly #prepare: Prepare;
    readonly #views: View[];
    readonly #isEmpty: boolean[];

    constructor(source: object, prepare: Prepare) {
      this.#source = source;
      this.#prepare = prepare;
      const views = names.map((name): View => Reflect.get(source, name));
      this.#isEmpty = views.map((view) => view.length === 0);
      // A detached view refuses even to be filled with nothing.
      this.#views = views.map((view) => (view.length === 0 ? view.slice() : view));
    }

    static {
      for (const [place, name] of names.entries()) {
        const stage = stages[name] ?? 0;
        Object.defineProperty(HeapViews.prototype, name, {
          get(this: HeapViews): View {
            if (stage > 0) this.#prepare(stage);
            const view = this.#views[place];
            return view.length > 0 || this.#isEmpty[place] ? view : this.#renew(place);
          },
        });
      }
    }

    #renew(place: number): View {
      this.#views[place] = Reflect.get(this.#source, names[place]);
      return this.#views[place];
    }
  }
  return (source, prepare = () => {}) => new HeapViews(source, prepare) as Views;
}
