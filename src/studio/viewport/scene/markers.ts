import { Group, MeshBasicMaterial, Vector3 } from "three";
import { type FrameVisuals, POSE_WIDTH, RAY_WIDTH, type SceneVisuals } from "../../../physics/visuals/visuals.ts";
import type { Layers } from "../view-store.ts";
import { unitCylinder } from "./geometries.ts";
import { type Instance, Instances } from "./instances.ts";
import { PALETTE } from "./palette.ts";
import { positionAt, rodMatrix } from "./poses.ts";
import type { Resources } from "./resources.ts";

/** The line from a pulled body to the pointer. */
export interface Tether {
  from: Vector3;
  to: Vector3;
}

/** Body frames, contacts and the tether, drawn through whatever stands before them. */
export class Markers extends Group {
  private readonly rods: Instances;
  private readonly size: number;

  constructor(scene: SceneVisuals, resources: Resources) {
    super();
    this.size = Math.min(scene.meanSize, scene.view.extent / 12);
    const material = resources.own(new MeshBasicMaterial({ depthTest: false, transparent: true, fog: false }));
    this.rods = new Instances(resources.own(unitCylinder(12)), material, resources);
    this.rods.renderOrder = 3;
    this.add(this.rods);
  }

  update(frame: FrameVisuals, layers: Layers, tether: Tether | undefined): void {
    this.rods.show([
      ...(layers.frames ? this.axes(frame.bodies) : []),
      ...(layers.contacts ? this.contacts(frame.contacts) : []),
      ...(tether ? [{ matrix: rodMatrix(tether.from, tether.to, this.size / 20), color: PALETTE.picked }] : []),
    ]);
  }

  private axes(bodies: Float32Array): Instance[] {
    return Array.from({ length: bodies.length / POSE_WIDTH }, (_, body) => {
      const origin = positionAt(bodies, body);
      return PALETTE.axes.map((color, axis) => {
        const at = body * POSE_WIDTH + 3 + axis;
        const tip = new Vector3(bodies[at], bodies[at + 3], bodies[at + 6]).multiplyScalar(this.size).add(origin);
        return { matrix: rodMatrix(origin, tip, this.size / 30), color };
      });
    }).flat();
  }

  /** A disc on the touching surfaces, and a pin along their normal. */
  private contacts(contacts: Float32Array): Instance[] {
    return Array.from({ length: contacts.length / RAY_WIDTH }, (_, contact) => {
      const point = new Vector3().fromArray(contacts, contact * RAY_WIDTH);
      const normal = new Vector3().fromArray(contacts, contact * RAY_WIDTH + 3).multiplyScalar(this.size);
      const rod = (length: number, radius: number): Instance => ({
        matrix: rodMatrix(point, point.clone().addScaledVector(normal, length), radius * this.size),
        color: PALETTE.contact,
      });
      return [rod(0.04, 0.18), rod(0.6, 0.03)];
    }).flat();
  }
}
