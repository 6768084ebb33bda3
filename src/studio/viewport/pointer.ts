import { Plane, Vector3 } from "three";
import { usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { positionAt } from "./scene/poses.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { useView } from "./view-store.ts";

/** A press that travels further than this, in pixels, is a drag. */
const CLICK_SLACK = 4;

export function pickBody(body: number | undefined): void {
  const picked = body !== undefined && body > 0 ? body : undefined;
  const name = picked && usePlayer.getState().showing?.scene.bodies[picked].name;
  useView.setState({ picked });
  usePreview.setState({ pickedBody: name || undefined });
}

/** Takes hold of the body under the pointer. Returns what moves the hand, in the plane that faces the viewer. */
function grab(viewer: SceneView, event: PointerEvent): ((event: PointerEvent) => void) | undefined {
  const { showing } = usePlayer.getState();
  const caster = viewer.rayAt(event);
  const hit = viewer.world?.pick(caster);
  if (!showing || showing.replay || !hit || !showing.scene.bodies[hit.body]?.movable) return undefined;
  const grip = hit.point.clone().sub(positionAt(showing.current.visuals.bodies, hit.body));
  const plane = new Plane().setFromNormalAndCoplanarPoint(caster.ray.direction, hit.point);
  return (move) => {
    const hand = viewer.rayAt(move).ray.intersectPlane(plane, new Vector3());
    if (hand) usePlayer.setState({ pull: { body: hit.body, target: hand.sub(grip).toArray(), grip: grip.toArray() } });
  };
}

/** A click picks a body. A drag orbits or, with Ctrl, ⌘ or the pull tool, pulls the body that it starts on. */
export function listenToPointer(viewer: SceneView, signal: AbortSignal): void {
  const { canvas } = viewer;
  let pressed: PointerEvent | undefined;
  let moveHand: ReturnType<typeof grab>;

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    pressed = event;
    moveHand = event.ctrlKey || event.metaKey || useView.getState().pullTool ? grab(viewer, event) : undefined;
    if (!moveHand) return;
    // The orbit controls must not hear of it.
    event.stopImmediatePropagation();
    canvas.setPointerCapture(event.pointerId);
  }

  function release(event: PointerEvent): void {
    const travel = pressed ? Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) : Infinity;
    if (event.type === "pointerup" && travel <= CLICK_SLACK) pickBody(viewer.world?.pick(viewer.rayAt(event))?.body);
    if (moveHand) usePlayer.setState({ pull: undefined });
    pressed = moveHand = undefined;
  }

  canvas.addEventListener("pointerdown", press, { signal, capture: true });
  canvas.addEventListener("pointermove", (event) => moveHand?.(event), { signal });
  canvas.addEventListener("pointerup", release, { signal });
  canvas.addEventListener("pointercancel", release, { signal });
}
