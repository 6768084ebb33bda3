import {
  BoxGeometry,
  BufferGeometry,
  type Color,
  DoubleSide,
  EdgesGeometry,
  EllipseCurve,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Shape } from "../../../env/clause.ts";
import { unitCylinder } from "./geometries.ts";
import { facing, rodMatrix } from "./poses.ts";
import type { Resources } from "./resources.ts";

/** `lit` is under the editor's cursor, and `dim` is everything else while something is. */
export type Emphasis = "lit" | "plain" | "dim";

export interface ShownShape {
  shape: Exclude<Shape, { kind: "body" }>;
  color: Color;
  emphasis: Emphasis;
}

const FILL_OPACITY = { lit: 0.36, plain: 0.15, dim: 0.04 };
const LINE_OPACITY = { lit: 1, plain: 0.85, dim: 0.25 };
/** What the viewport has a geometry for. */
type Primitive =
  | Exclude<ShownShape["shape"], { kind: "arrow" | "pointer" }>
  | { kind: "rod" | "head"; from: Vector3; to: Vector3; radius: number };

/** As shares of the scene's extent. */
const PATCH_SIZE = 0.12;
const CONE_LENGTH = 0.15;
const SEGMENT_RADIUS = 0.0016;
const ARROW = { radius: 0.006, headRadius: 0.018, headLength: 0.05, pointerLength: 0.3 };
/** A range that is fixed along an axis is still a shape that can be inverted. */
const THINNEST = 1e-5;

function ringSegments(place: (x: number, y: number) => Vector3): Vector3[] {
  const points = new EllipseCurve(0, 0, 1, 1).getPoints(48).map(({ x, y }) => place(x, y));
  return points.slice(1).flatMap((point, n) => [points[n], point]);
}

function unitFill(kind: Primitive["kind"]): BufferGeometry {
  if (kind === "box") return new BoxGeometry(2, 2, 2);
  if (kind === "sphere") return new SphereGeometry(1, 32, 16);
  return kind === "plane" ? new PlaneGeometry(2, 2) : unitCylinder();
}

function unitOutline(kind: Primitive["kind"]): BufferGeometry {
  if (kind === "box" || kind === "cylinder") return new EdgesGeometry(unitFill(kind), 30);
  const segments =
    kind === "plane"
      ? [...[-1, -0.5, 0, 0.5, 1].flatMap((at) => [at, -1, 0, at, 1, 0, -1, at, 0, 1, at, 0]), 0, 0, 0, 0, 0, 0.5]
      : [
          ...ringSegments((x, y) => new Vector3(x, y, 0)),
          ...ringSegments((x, y) => new Vector3(x, 0, y)),
          ...ringSegments((x, y) => new Vector3(0, x, y)),
        ].flatMap((point) => point.toArray());
  return new BufferGeometry().setFromPoints(
    Array.from({ length: segments.length / 3 }, (_, n) => new Vector3().fromArray(segments, 3 * n)),
  );
}

/** Opens along z from an apex at the origin, to a rim of radius 1 at z = 1. */
function unitCone(): BufferGeometry {
  const geometry = unitCylinder().translate(0, 0, 1).scale(1, 1, 0.5);
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) if (position.getZ(vertex) < 0.5) position.setXY(vertex, 0, 0);
  return geometry;
}

function primitivesOf(shape: ShownShape["shape"], extent: number): Primitive[] {
  if (shape.kind !== "arrow" && shape.kind !== "pointer") return [shape];
  const to = new Vector3(...(shape.kind === "arrow" ? shape.to : shape.tip));
  const back =
    shape.kind === "arrow"
      ? new Vector3(...shape.from).sub(to)
      : new Vector3(...shape.direction).setLength(-ARROW.pointerLength * extent);
  const neck = to.clone().add(back.clone().clampLength(0, ARROW.headLength * extent));
  const head: Primitive = { kind: "head", from: to, to: neck, radius: ARROW.headRadius * extent };
  if (back.length() <= ARROW.headLength * extent) return [head];
  return [head, { kind: "rod", from: neck, to: to.clone().add(back), radius: ARROW.radius * extent }];
}

function placement(shape: Primitive, emphasis: Emphasis, extent: number): Matrix4 {
  const compose = (at: number[], turn: Quaternion, ...size: number[]): Matrix4 =>
    new Matrix4().compose(
      new Vector3(...at),
      turn,
      new Vector3(...size.map((length) => (Math.abs(length) < THINNEST ? THINNEST : length))),
    );
  switch (shape.kind) {
    case "box": {
      const [w, x, y, z] = shape.quat ?? [1, 0, 0, 0];
      return compose(shape.center, new Quaternion(x, y, z, w), ...shape.halfSize);
    }
    case "sphere":
      return compose(shape.center, new Quaternion(), shape.radius, shape.radius, shape.radius);
    case "cylinder":
      return compose(shape.center, new Quaternion(), shape.radius, shape.radius, shape.halfHeight);
    case "plane":
      return compose(shape.center, facing(new Vector3(...shape.normal)), ...Array(3).fill(PATCH_SIZE * extent));
    case "cone": {
      const [rim, depth] = [Math.sin(shape.halfAngle), Math.cos(shape.halfAngle)].map((n) => n * CONE_LENGTH * extent);
      return compose(shape.apex, facing(new Vector3(...shape.axis)), rim, rim, depth);
    }
    case "rod":
      return rodMatrix(shape.from, shape.to, shape.radius);
    case "head": {
      const along = shape.to.clone().sub(shape.from);
      return compose(shape.from.toArray(), facing(along), shape.radius, shape.radius, along.length());
    }
    case "segment": {
      const radius = SEGMENT_RADIUS * extent * (emphasis === "lit" ? 2.5 : 1);
      return rodMatrix(new Vector3(...shape.from), new Vector3(...shape.to), radius);
    }
  }
}

/** The regions, thresholds and distances of a spec. Objects are reused, so an edit allocates nothing on the card. */
export class ClauseShapes extends Group {
  private readonly slots: { fill: Mesh; outline: LineSegments }[] = [];

  constructor(
    private readonly extent: number,
    private readonly resources: Resources,
  ) {
    super();
  }

  update(shapes: readonly ShownShape[]): void {
    for (const child of this.children) child.visible = false;
    const parts = shapes.flatMap((shown) => primitivesOf(shown.shape, this.extent).map((part) => ({ ...shown, part })));
    for (const [place, { part, color, emphasis }] of parts.entries()) {
      const { kind } = part;
      // An arrow ends or begins inside a body, so it is drawn through everything.
      const isArrow = kind === "rod" || kind === "head";
      const isLine = isArrow || kind === "segment";
      const depthTest = emphasis !== "lit" && !isArrow;
      const { fill, outline } = this.slot(place);
      const style = { color, transparent: true, depthWrite: false, depthTest, fog: false };
      const opacity = (isLine ? LINE_OPACITY : FILL_OPACITY)[emphasis];
      fill.visible = true;
      fill.matrix = outline.matrix = placement(part, emphasis, this.extent);
      fill.matrixWorldNeedsUpdate = outline.matrixWorldNeedsUpdate = true;
      fill.geometry = this.resources.shared(["fill", kind], () =>
        kind === "cone" || kind === "head" ? unitCone() : unitFill(kind),
      );
      fill.material = this.resources.shared(
        ["fill", color, depthTest, opacity],
        () =>
          new MeshBasicMaterial({
            ...style,
            opacity,
            side: DoubleSide,
            forceSinglePass: true,
            polygonOffset: true,
            polygonOffsetFactor: -1,
          }),
      );
      if (isLine) continue;
      outline.visible = true;
      outline.geometry = this.resources.shared(["outline", kind], () =>
        kind === "cone" ? new EdgesGeometry(unitCone(), 30) : unitOutline(kind),
      );
      outline.material = this.resources.shared(
        ["outline", color, emphasis],
        () => new LineBasicMaterial({ ...style, opacity: LINE_OPACITY[emphasis] }),
      );
    }
  }

  private slot(place: number): { fill: Mesh; outline: LineSegments } {
    if (place === this.slots.length) {
      const slot = { fill: new Mesh(), outline: new LineSegments() };
      for (const part of [slot.fill, slot.outline])
        this.add(Object.assign(part, { matrixAutoUpdate: false, renderOrder: 2, visible: false }));
      this.slots.push(slot);
    }
    return this.slots[place];
  }
}
