import { MathUtils, type Vector3 } from "three";
import { BenchwrightError } from "../../core/error.ts";
import type { Shot } from "../editor/camera-edit.ts";
import { usePlayer } from "../preview/player-store.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { useView } from "./view-store.ts";

/** Pixels. */
const LONGER_SIDE = 256;
/** Where the picture's up has less of z than this, the view is so steep that rounding would turn it. */
const LEAST_UPRIGHT = 0.3;

function rounded(vector: Vector3, decimals: number): number[] {
  return vector.toArray().map((coordinate) => Number(coordinate.toFixed(decimals)) + 0);
}

function shotOf({ rig, canvas }: SceneView): Shot {
  const { position, up, fovy } = rig.orbitView();
  // To a thousandth of the distance, which is under a pixel.
  const decimals = MathUtils.clamp(3 - Math.floor(Math.log10(rig.distance)), 3, 9);
  const sides = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(1, side));
  const [width, height] = sides.map((side) => Math.ceil((LONGER_SIDE * side) / Math.max(...sides)));
  return {
    camera: {
      pos: rounded(position, decimals),
      look_at: rounded(rig.focus, decimals),
      ...(up.z < LEAST_UPRIGHT && { up: rounded(up, 3) }),
      fovy: Number(fovy.toFixed(2)),
    },
    size: { width, height },
  };
}

export async function addCameraFromView(viewer: SceneView): Promise<void> {
  const { showing } = usePlayer.getState();
  if (!showing) return;
  const { viewpoint } = useView.getState();
  if (viewpoint.kind === "model" && viewpoint.camera < showing.scene.cameras.length)
    throw new BenchwrightError("usage", "This view is a camera already. Choose Orbit to place a new one.");
  const shot = shotOf(viewer);
  const { addCamera } = await import("../editor/add-camera.ts");
  await addCamera(showing, shot);
  useView.setState({ showsPictures: true });
}
