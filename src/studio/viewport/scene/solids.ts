import {
  BackSide,
  type Box3,
  type BufferGeometry,
  Color,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  Vector3,
} from "three";
import {
  type FrameVisuals,
  POSE_WIDTH,
  type SceneVisuals,
  type SolidVisual,
} from "../../../physics/visuals/visuals.ts";
import type { Layers } from "../view-store.ts";
import { solidGeometry } from "./geometries.ts";
import { createMaterial, solidMapping } from "./materials.ts";
import { PALETTE } from "./palette.ts";
import { readPose } from "./poses.ts";
import type { Resources } from "./resources.ts";

/** A solid whose pose varies less than this between starts gets no ghost. */
const STILL = 1e-4;
/** As a share of the scene's extent. */
const OUTLINE_WIDTH = 0.004;

/** An outline leaves a body its own colours, which a task may be about. */
export interface Highlight {
  color: Color;
  style: "outline" | "glaze";
}

/** Grows a shape by `margin` on every side of its box. */
function swelling(geometry: BufferGeometry, margin: number): Matrix4 {
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const box = geometry.boundingBox as Box3;
  const [center, size] = [box.getCenter(new Vector3()), box.getSize(new Vector3())];
  const scale = new Vector3(...size.toArray().map((length) => (length > 0 ? 1 + (2 * margin) / length : 1)));
  return new Matrix4().scale(scale).setPosition(center.clone().sub(center.multiply(scale)));
}

function isGround({ type }: SolidVisual): boolean {
  return type === "plane" || type === "hfield";
}

/** The geoms and sites of a scene, with their collision shapes, highlights and ghosts. */
export class Solids extends Group {
  private readonly meshes: Mesh[];
  /** Copies that are drawn over a solid, by its place. */
  private readonly coats = new Map<number, Mesh>();
  private readonly ghosts = new Group();

  constructor(
    private readonly scene: SceneVisuals,
    private readonly resources: Resources,
  ) {
    super();
    this.meshes = scene.solids.map((solid) => {
      const { type, size, asset, appearance } = solid;
      const mapping = solidMapping(solid, scene);
      const mesh = new Mesh(
        resources.shared(["geometry", type, asset < 0 ? size : asset], () => solidGeometry(solid, scene)),
        resources.shared(["material", appearance, mapping], () =>
          createMaterial(appearance, mapping, scene, resources),
        ),
      );
      mesh.castShadow = solid.castsShadow && !isGround(solid) && appearance.rgba[3] > 0.5;
      mesh.receiveShadow = true;
      mesh.matrixAutoUpdate = false;
      mesh.userData.body = solid.body;
      return mesh;
    });
    for (const mesh of this.meshes) this.add(mesh);
    this.add(this.ghosts);
  }

  /** What a click can hit. Each has its body's id in `userData`. */
  get pickable(): Object3D[] {
    return this.meshes.filter((mesh) => mesh.visible);
  }

  /** `highlights` is by body. */
  update(
    frame: FrameVisuals,
    layers: Layers,
    groups: readonly boolean[],
    highlights: ReadonlyMap<number, Highlight>,
  ): void {
    for (const [place, solid] of this.scene.solids.entries()) {
      const mesh = this.meshes[place];
      readPose(frame.solids, place, mesh.matrix);
      mesh.matrixWorldNeedsUpdate = true;
      mesh.visible = groups[solid.group] === true && solid.appearance.rgba[3] > 0 && (layers.sites || !solid.isSite);
      const highlight = mesh.visible && !solid.isSite && !isGround(solid) ? highlights.get(solid.body) : undefined;
      if (layers.collision && solid.collides && !isGround(solid))
        this.coat(place, this.glaze(PALETTE.collision, 0.45, false));
      else if (highlight?.style === "outline")
        this.coat(place, this.outline(highlight.color), OUTLINE_WIDTH * this.scene.view.extent);
      else this.coat(place, highlight && this.glaze(highlight.color, 0.4));
    }
    this.ghosts.visible = layers.ghosts;
    for (const ghost of this.ghosts.children) ghost.visible = this.meshes[ghost.userData.place].visible;
  }

  /** Shows each solid that the starts place differently, once for each start. */
  setGhosts(starts: readonly Float32Array[]): void {
    for (const ghost of [...this.ghosts.children]) this.resources.release(ghost.removeFromParent() as InstancedMesh);
    const matrix = new Matrix4();
    for (const [place, { geometry }] of this.meshes.entries()) {
      const poses = starts.map((start) => start.subarray(place * POSE_WIDTH, (place + 1) * POSE_WIDTH));
      if (poses.every((pose) => pose.every((value, n) => Math.abs(value - poses[0][n]) < STILL))) continue;
      const ghost = this.resources.own(new InstancedMesh(geometry, this.glaze(PALETTE.start, 0.16), poses.length));
      for (const [slot, pose] of poses.entries()) ghost.setMatrixAt(slot, readPose(pose, 0, matrix));
      ghost.userData.place = place;
      this.ghosts.add(ghost);
    }
  }

  private glaze(color: Color, opacity: number, depthTest = true): Material {
    const emissive = new Color(color).multiplyScalar(0.45);
    const onTop = { depthTest, depthWrite: false, polygonOffset: true, polygonOffsetFactor: -1 };
    return this.resources.shared(
      ["glaze", color, opacity, depthTest],
      () => new MeshLambertMaterial({ color, emissive, opacity, transparent: true, ...onTop }),
    );
  }

  /** Of a larger copy, only the far side is drawn, so the solid hides all but its rim. */
  private outline(color: Color): Material {
    return this.resources.shared(["rim", color], () => new MeshBasicMaterial({ color, side: BackSide, fog: false }));
  }

  private coat(place: number, material: Material | undefined, margin = 0): void {
    let coat = this.coats.get(place);
    if (!coat) {
      if (!material) return;
      coat = new Mesh(this.meshes[place].geometry);
      coat.matrixAutoUpdate = false;
      this.coats.set(place, coat);
      this.add(coat);
    }
    coat.visible = material !== undefined;
    if (!material) return;
    coat.material = material;
    coat.matrix.multiplyMatrices(this.meshes[place].matrix, swelling(coat.geometry, margin));
    coat.matrixWorldNeedsUpdate = true;
  }
}
