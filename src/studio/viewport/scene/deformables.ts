import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshPhongMaterial,
  type Object3D,
  Vector3,
} from "three";
import {
  type FrameVisuals,
  LINK_WIDTH,
  type SceneVisuals,
  type SurfaceVisual,
} from "../../../physics/visuals/visuals.ts";
import { unitCylinder } from "./geometries.ts";
import { type Instance, Instances } from "./instances.ts";
import { createMaterial, OWN_UVS } from "./materials.ts";
import { rodMatrix } from "./poses.ts";
import type { Resources } from "./resources.ts";

/** Corners are not shared, since each has its own texture coordinates, so normals are found on a welded twin. */
class Sheet extends Mesh {
  private readonly welded: BufferGeometry;

  constructor(
    private readonly surface: SurfaceVisual,
    scene: SceneVisuals,
    resources: Resources,
  ) {
    const material = resources.own(createMaterial(surface.appearance, OWN_UVS, scene, resources));
    material.side = DoubleSide;
    super(resources.own(new BufferGeometry()), material);
    const { corners, uvs, bodies } = surface;
    for (const name of ["position", "normal"])
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(3 * corners.length), 3));
    if (uvs) this.geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
    this.welded = new BufferGeometry().setIndex(new BufferAttribute(corners, 1));
    this.castShadow = true;
    this.userData.cornerBodies = Array.from(corners, (vertex) => bodies[vertex]);
  }

  deform(vertices: Float32Array): void {
    this.welded.setAttribute("position", new BufferAttribute(vertices, 3)).computeVertexNormals();
    for (const name of ["position", "normal"]) {
      const attribute = this.geometry.attributes[name] as BufferAttribute;
      const source = this.welded.attributes[name] as BufferAttribute;
      for (const [corner, vertex] of this.surface.corners.entries()) attribute.copyAt(corner, source, vertex);
      attribute.needsUpdate = true;
    }
    this.geometry.computeBoundingSphere();
  }
}

function ropeRods({ corners, radius, appearance }: SurfaceVisual, vertices: Float32Array): Instance[] {
  const color = new Color().fromArray(appearance.rgba);
  const end = (corner: number): Vector3 => new Vector3().fromArray(vertices, 3 * corners[corner]);
  return Array.from({ length: corners.length / 2 }, (_, n) => ({
    matrix: rodMatrix(end(2 * n), end(2 * n + 1), radius),
    color,
  }));
}

function linkRods(links: Float32Array, groups: readonly boolean[]): Instance[] {
  const rods: Instance[] = [];
  for (let at = 0; at < links.length; at += LINK_WIDTH) {
    if (!groups[links[at + 10]]) continue;
    const matrix = rodMatrix(new Vector3().fromArray(links, at), new Vector3().fromArray(links, at + 3), links[at + 6]);
    rods.push({ matrix, color: new Color().fromArray(links, at + 7) });
  }
  return rods;
}

/** Flexes, skins, tendons and slider-cranks: what changes shape as it moves. */
export class Deformables extends Group {
  private readonly sheets = new Map<number, Sheet>();
  private readonly rods: Instances;

  constructor(
    private readonly scene: SceneVisuals,
    resources: Resources,
  ) {
    super();
    this.rods = new Instances(resources.own(unitCylinder(10)), resources.own(new MeshPhongMaterial()), resources);
    this.rods.castShadow = true;
    for (const [place, surface] of scene.surfaces.entries())
      if (surface.cornersPerElement === 3) this.sheets.set(place, new Sheet(surface, scene, resources));
    this.add(this.rods, ...this.sheets.values());
  }

  /** What a click can hit. Each has the body at each of its corners in `userData`. */
  get pickable(): Object3D[] {
    return [...this.sheets.values()].filter((sheet) => sheet.visible);
  }

  update(frame: FrameVisuals, groups: readonly boolean[]): void {
    const rods = [linkRods(frame.links, groups)];
    for (const [place, surface] of this.scene.surfaces.entries()) {
      const sheet = this.sheets.get(place);
      const isShown = groups[surface.group] === true;
      if (sheet) sheet.visible = isShown;
      if (!isShown) continue;
      if (sheet) sheet.deform(frame.surfaces[place]);
      else rods.push(ropeRods(surface, frame.surfaces[place]));
    }
    this.rods.show(rods.flat());
  }
}
