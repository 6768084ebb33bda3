import type { Vec3 } from "../math/vector.ts";
import type { MeshVisual } from "../physics/visuals/visuals.ts";

export interface Vertex {
  position: Vec3;
  normal: Vec3;
  uv: [number, number];
}

/** Corners run anticlockwise, seen from outside. */
export class MeshBuilder {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly #triangles: number[] = [];

  #add({ position, normal, uv }: Vertex): number {
    this.#positions.push(position[0], position[1], position[2]);
    this.#normals.push(normal[0], normal[1], normal[2]);
    return this.#uvs.push(uv[0], uv[1]) / 2 - 1;
  }

  triangle(a: Vertex, b: Vertex, c: Vertex): this {
    this.#triangles.push(this.#add(a), this.#add(b), this.#add(c));
    return this;
  }

  /** Quads between `columns + 1` by `rows + 1` vertices. Light is found at vertices, so each is split as Mesa does. */
  grid(columns: number, rows: number, vertexAt: (column: number, row: number) => Vertex): this {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const last = this.#add(vertexAt(column, row));
        const below = last - columns - 1;
        if (row > 0 && column > 0) this.#triangles.push(below - 1, below, last - 1, below, last, last - 1);
      }
    }
    return this;
  }

  finish(): MeshVisual {
    return {
      positions: new Float32Array(this.#positions),
      normals: new Float32Array(this.#normals),
      uvs: new Float32Array(this.#uvs),
      triangles: new Uint32Array(this.#triangles),
    };
  }
}
