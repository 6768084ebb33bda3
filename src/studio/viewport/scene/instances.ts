import { type BufferGeometry, type Color, Group, InstancedMesh, type Material, type Matrix4 } from "three";
import type { Resources } from "./resources.ts";

export interface Instance {
  matrix: Matrix4;
  color: Color;
}

/** Any number of coloured copies of one shape, drawn in one call. */
export class Instances extends Group {
  private mesh?: InstancedMesh;

  constructor(
    private readonly geometry: BufferGeometry,
    private readonly material: Material,
    private readonly resources: Resources,
  ) {
    super();
  }

  show(instances: readonly Instance[]): void {
    this.visible = instances.length > 0;
    if (!this.visible) return;
    const mesh = this.withRoomFor(instances.length);
    for (const [slot, { matrix, color }] of instances.entries()) {
      mesh.setMatrixAt(slot, matrix);
      mesh.setColorAt(slot, color);
    }
    mesh.count = instances.length;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  private withRoomFor(count: number): InstancedMesh {
    if (this.mesh && this.mesh.instanceMatrix.count >= count) return this.mesh;
    if (this.mesh) this.resources.release(this.mesh.removeFromParent());
    this.mesh = this.resources.own(new InstancedMesh(this.geometry, this.material, 2 * count));
    this.mesh.frustumCulled = false;
    this.mesh.castShadow = this.castShadow;
    this.add(this.mesh);
    return this.mesh;
  }
}
