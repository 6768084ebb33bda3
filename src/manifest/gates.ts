import { allValues } from "./field-values.ts";
import type { FieldSpec, Scalar } from "./manifest.ts";

export function gateValues(gate: Scalar | Scalar[]): Scalar[] {
  return Array.isArray(gate) ? gate : [gate];
}

interface Menu {
  list: Scalar[];
  values: Set<Scalar>;
  /** As branch keys spell them. */
  texts: Set<string>;
}

/** How the fields of a schema depend on each other. Nothing here recurses: a chain may be thousands of fields long. */
export class GateGraph {
  private readonly menus = new Map<string, Menu>();

  constructor(readonly fields: ReadonlyMap<string, FieldSpec>) {}

  /** Those that exist. */
  parentsOf(name: string): string[] {
    return Object.keys(this.fields.get(name)?.when ?? {}).filter((parent) => this.fields.has(parent));
  }

  /** Every value that a field can take, on any branch. */
  menuOf(name: string): Menu {
    let menu = this.menus.get(name);
    if (!menu) {
      const field = this.fields.get(name);
      const list = field ? allValues(field) : [];
      menu = { list, values: new Set(list), texts: new Set(list.map(String)) };
      this.menus.set(name, menu);
    }
    return menu;
  }

  /** The parent whose values key a field's per-parent map: the first that covers most of its keys. */
  mapParentOf(name: string): string | undefined {
    const keys = new Set(Object.keys(this.fields.get(name)?.values ?? {}));
    let best: { parent: string; covered: number } | undefined;
    for (const parent of this.parentsOf(name)) {
      const { texts } = this.menuOf(parent);
      const [fewer, more] = texts.size < keys.size ? [texts, keys] : [keys, texts];
      const covered = [...fewer].filter((text) => more.has(text)).length;
      if (!best || covered > best.covered) best = { parent, covered };
    }
    return best?.parent;
  }

  /** Parents before their children. Fields on a cycle, or under one, are left out. */
  order(): string[] {
    const waiting = new Map<string, number>();
    const children = new Map<string, string[]>();
    const ordered: string[] = [];
    for (const name of this.fields.keys()) {
      const parents = this.parentsOf(name);
      waiting.set(name, parents.length);
      if (parents.length === 0) ordered.push(name);
      for (const parent of parents) children.get(parent)?.push(name) ?? children.set(parent, [name]);
    }
    for (const parent of ordered) {
      for (const child of children.get(parent) ?? []) {
        const left = (waiting.get(child) ?? 0) - 1;
        waiting.set(child, left);
        if (left === 0) ordered.push(child);
      }
    }
    return ordered;
  }

  /** Cycles among the fields that `order` left out. Each lists a field, its parent, and so on. */
  cycles(ordered: readonly string[]): string[][] {
    const sound = new Set(ordered);
    const visited = new Set(ordered);
    const cycles: string[][] = [];
    for (const start of this.fields.keys()) {
      const trail: string[] = [];
      let name: string | undefined = start;
      for (
        ;
        name !== undefined && !visited.has(name);
        name = this.parentsOf(name).find((parent) => !sound.has(parent))
      ) {
        visited.add(name);
        trail.push(name);
      }
      if (name !== undefined && trail.includes(name)) cycles.push(trail.slice(trail.indexOf(name)));
    }
    return cycles;
  }
}
