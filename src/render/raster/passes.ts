// Goes through the draws for one view.
import { BACKDROP, HAZE, INSIDE, TRANSPARENT } from "./constants";
import { Draw, drawAt, drawCount } from "./draws";
import { aimAt, BACK_FACES, FRONT_FACES, rasterise } from "./geometry";
import { lightCount } from "./lights";
import { Samples, Window } from "./samples";
import { scanInto } from "./scan";
import { Scratch } from "./scratch";
import { lightSurfaces } from "./surface";
import { apply, project, View } from "./view";

/** For each draw, its nearness and its number. */
const order = new Scratch();

export function projectDraws(view: View, isLight: bool): void {
  for (let n = 0; n < drawCount; n++) project(drawAt(n), view, isLight ? drawAt(n).toLight : drawAt(n).toScreen);
}

/** What is drawn early hides more of the rest. The order changes no sample, so a rough one will do. */
export function sortNearestFirst(isLight: bool): void {
  const entries = order.reserve(8 * drawCount);
  for (let n = 0; n < drawCount; n++) {
    const draw = drawAt(n);
    const centre = apply(isLight ? draw.toLight : draw.toScreen, draw.mesh.ball);
    const nearness = f32x4.extract_lane(centre, 2) / abs(f32x4.extract_lane(centre, 3));
    store<f32>(entries + 8 * n, draw.flags & BACKDROP ? -Infinity : nearness);
    store<i32>(entries + 8 * n, n, 4);
  }
  // Shell sort.
  for (let gap = drawCount; gap > 1; ) {
    gap = gap / 3 + 1;
    for (let n = gap; n < drawCount; n++) {
      const entry = load<u64>(entries + 8 * n);
      const nearness = load<f32>(entries + 8 * n);
      let at = n;
      for (; at >= gap && load<f32>(entries + 8 * (at - gap)) < nearness; at -= gap)
        store<u64>(entries + 8 * at, load<u64>(entries + 8 * (at - gap)));
      store<u64>(entries + 8 * at, entry);
    }
  }
}

export function sortedDraw(place: i32): Draw {
  return drawAt(load<i32>(order.start + 8 * place, 4));
}

function scanDraw(draw: Draw): void {
  rasterise(draw, draw.toScreen, draw.flags & INSIDE ? BACK_FACES : FRONT_FACES);
}

/** Finds what each sample shows of the draws whose flags, among those of `mask`, are `wanted`. */
export function scanSolid(target: Samples, view: View, window: Window, mask: i32, wanted: i32): void {
  aimAt(view, window, false);
  scanInto(target, false);
  sortNearestFirst(false);
  for (let n = 0; n < drawCount; n++) if ((sortedDraw(n).flags & mask) === wanted) scanDraw(sortedDraw(n));
}

export function allLights(): i32 {
  return (1 << lightCount) - 1;
}

/** Blends the haze and what is transparent, but for draws with one of the flags `skipped`. It spoils the ids. */
export function blendTransparent(target: Samples, view: View, window: Window, tint: f32, skipped: i32): void {
  aimAt(view, window, false);
  scanInto(target, true);
  lightSurfaces(view.position, allLights(), tint, false);
  for (let n = 0; n < drawCount; n++) if ((drawAt(n).flags & (HAZE | skipped)) === HAZE) scanDraw(drawAt(n));
  for (let step = 0; step < 2 * drawCount; step++) {
    const draw = drawAt(step < drawCount ? step : 2 * drawCount - 1 - step);
    if ((draw.flags & (TRANSPARENT | skipped)) === TRANSPARENT) scanDraw(draw);
  }
}
