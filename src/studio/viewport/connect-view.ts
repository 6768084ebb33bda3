import { Vector3 } from "three";
import { clausesAt } from "../preview/clause-state.ts";
import { showsEditedText } from "../preview/editor-link.ts";
import { type Showing, usePlayer } from "../preview/player-store.ts";
import { isSameBenchmark } from "../preview/preview-connection.ts";
import { usePreview } from "../preview/preview-store.ts";
import { themeColor, useTheme } from "../ui/theme.ts";
import { positionAt } from "./scene/poses.ts";
import { SceneView } from "./scene/scene-view.ts";
import type { Picture } from "./scene/world.ts";
import { DEFAULT_GROUPS, useView } from "./view-store.ts";

/** Of the scene's extent. */
const CLOSE_SHARE = 0.2;

function litClauses(showing: Showing): boolean[] {
  return clausesAt(showing.info.clauses, showsEditedText(showing) ? usePreview.getState().cursorPath : undefined);
}

function currentPicture(backdrop: string): Picture | undefined {
  const { showing, pull } = usePlayer.getState();
  if (!showing) return undefined;
  const { visuals, shapes, step } = showing.current;
  const grip = new Vector3(...(pull?.grip ?? []));
  return {
    frame: visuals,
    clauses: showing.info.clauses,
    shapes,
    holds: showing.rows[step].holds,
    lit: litClauses(showing),
    view: useView.getState(),
    backdrop,
    tether: pull && {
      from: positionAt(visuals.bodies, pull.body).add(grip),
      to: grip.add(new Vector3(...pull.target)),
    },
  };
}

/** A model that frames its robot closely would soon lose it. One that frames a whole arena is seen best from there. */
function isFramedClosely({ scene, current: { visuals } }: Showing, root: number): boolean {
  const origin = positionAt(visuals.bodies, root);
  return scene.solids.some(
    ({ body, size }, place) =>
      scene.bodies[body].root === root &&
      positionAt(visuals.solids, place).distanceTo(origin) + Math.max(...size) > CLOSE_SHARE * scene.view.extent,
  );
}

export function resetView(viewer: SceneView): void {
  const { showing } = usePlayer.getState();
  if (!showing) return;
  const body = showing.info.traveller;
  viewer.rig.goHome(
    showing.scene,
    showing.current.visuals,
    viewer.canvas.clientWidth / viewer.canvas.clientHeight || 1,
  );
  useView.setState({
    viewpoint: body !== undefined && isFramedClosely(showing, body) ? { kind: "follow", body } : { kind: "orbit" },
  });
}

function memberOf({ info }: Showing): string {
  return info.members[info.scenario];
}

/** Another benchmark gets its own view. An edit keeps the view, and loses only ids that may now mean something else. */
function adopt(viewer: SceneView, showing: Showing, before: Showing | undefined): void {
  const { scene } = showing;
  if (scene !== viewer.world?.visuals) viewer.setScene(scene);
  if (before && isSameBenchmark(before.subject, showing.subject) && memberOf(before) === memberOf(showing)) {
    if (scene.bodies.length !== before.scene.bodies.length) useView.setState({ picked: undefined });
    return;
  }
  useView.setState({ picked: undefined, drivePage: 0, groups: DEFAULT_GROUPS });
  if (before?.scene !== scene) resetView(viewer);
}

/** A viewer that shows what the stores hold. The player draws each new frame itself. Throws without WebGL. */
export function connectViewer(canvas: HTMLCanvasElement): { viewer: SceneView; disconnect(): void } {
  let backdrop = themeColor("--bg-scene");
  const viewer = new SceneView(canvas, () => currentPicture(backdrop));
  const ends = [
    usePlayer.subscribe(({ showing, ghosts, pull }, before) => {
      if (showing && showing.info !== before.showing?.info) adopt(viewer, showing, before.showing);
      if (ghosts !== before.ghosts) viewer.world?.solids.setGhosts(ghosts ?? []);
      if (ghosts !== before.ghosts || pull !== before.pull) viewer.draw(pull !== undefined);
    }),
    usePreview.subscribe(({ cursorPath }, before) => {
      const clauses = usePlayer.getState().showing?.info.clauses ?? [];
      if (String(clausesAt(clauses, cursorPath)) !== String(clausesAt(clauses, before.cursorPath))) viewer.draw();
    }),
    useView.subscribe(({ layers }) => {
      usePlayer.setState({ wantsGhosts: layers.ghosts });
      viewer.draw();
    }),
    useTheme.subscribe(() => {
      backdrop = themeColor("--bg-scene");
      viewer.draw();
    }),
  ];
  return {
    viewer,
    disconnect() {
      for (const end of ends) end();
      viewer.dispose();
    },
  };
}
