// Planes and height fields, with the vertices of MuJoCo's.
import { cross, norm, scale, subtract, type Vec3 } from "../math/vector.ts";
import type { HeightFieldVisual, MeshVisual } from "../physics/visuals/visuals.ts";
import { MeshBuilder, type Vertex } from "./mesh-builder.ts";

const MOST_CELLS = 200;
/** An infinite plane is this many times as wide as the far plane is far. */
const INFINITE_WIDTH = 2.1;

/** Whole cells in the middle, and what is left over at both ends. */
function finiteLines(half: number, spacing: number): number[] {
  const halfCell = Math.max(spacing, half / (MOST_CELLS - 2));
  const cells = Math.floor(half / halfCell) & ~1;
  const inner = Array.from({ length: cells + 1 }, (_, line) => (2 * line - cells) * halfCell);
  return [-half, ...inner, half];
}

function infiniteLines(far: number, repeat: number): number[] {
  const period = repeat > 0 ? 2 / repeat : (INFINITE_WIDTH * far) / (MOST_CELLS - 2);
  const cell = (INFINITE_WIDTH * far + 2 * period) / MOST_CELLS;
  return Array.from({ length: MOST_CELLS + 1 }, (_, line) => cell * (line - MOST_CELLS / 2));
}

/** In metres. A half size of 0 is infinite. */
export function planeMesh(size: Vec3, repeat: readonly number[], far: number): MeshVisual {
  const [xs, ys] = [0, 1].map((axis) =>
    size[axis] > 0 ? finiteLines(size[axis], size[2]) : infiniteLines(far, repeat[axis]),
  );
  return new MeshBuilder()
    .grid(xs.length - 1, ys.length - 1, (column, row) => {
      const [x, y] = [xs[column], ys[row]];
      const u = size[0] > 0 ? (1 + x / size[0]) / 2 : x / 2;
      const v = size[1] > 0 ? (1 - y / size[1]) / 2 : -y / 2;
      return { position: [x, y, 0], normal: [0, 0, 1], uv: [u, v] };
    })
    .finish();
}

export function heightFieldMesh({ rows, columns, size, heights }: HeightFieldVisual, quads: number): MeshVisual {
  const [halfX, halfY, top, base] = size;
  const builder = new MeshBuilder();
  const point = (column: number, row: number): Vec3 => [
    halfX * ((2 * column) / (columns - 1) - 1),
    halfY * ((2 * row) / (rows - 1) - 1),
    top * heights[row * columns + column],
  ];
  const vertex = (position: Vec3, normal: Vec3): Vertex => ({ position, normal, uv: [0, 0] });

  function facet(a: Vec3, b: Vec3, c: Vec3): void {
    const area = cross(subtract(b, a), subtract(c, a));
    const normal = scale(area, 1 / norm(area));
    builder.triangle(vertex(a, normal), vertex(b, normal), vertex(c, normal));
  }
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < columns - 1; column++) {
      facet(point(column, row + 1), point(column, row), point(column + 1, row + 1));
      facet(point(column, row), point(column + 1, row), point(column + 1, row + 1));
    }
  }

  function wall(count: number, normal: Vec3, edgeAt: (step: number) => Vec3): void {
    builder.grid(count - 1, 1, (step, level) => {
      const [x, y, z] = edgeAt(step);
      return vertex([x, y, level === 0 ? -base : z], normal);
    });
  }
  wall(rows, [-1, 0, 0], (step) => point(0, rows - 1 - step));
  wall(rows, [1, 0, 0], (step) => point(columns - 1, step));
  wall(columns, [0, -1, 0], (step) => point(step, 0));
  wall(columns, [0, 1, 0], (step) => point(columns - 1 - step, rows - 1));
  return builder
    .grid(quads, quads, (y, x) =>
      vertex([halfX * ((2 * x) / quads - 1), halfY * ((2 * y) / quads - 1), -base], [0, 0, -1]),
    )
    .finish();
}
