import { Vector3 } from "three";
import { clausesAt } from "../preview/clause-state.ts";
import { showsEditedText } from "../preview/editor-link.ts";
import { type Showing, usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { isSameBenchmark } from "../preview/session.ts";
import { themeColor, useTheme } from "../ui/theme.ts";
import { positionAt } from "./scene/poses.ts";
import { Stage } from "./scene/stage.ts";
import type { Picture } from "./scene/world.ts";
import { DEFAULT_GROUPS, useView } from "./view-store.ts";

/** Of the scene's extent. */
const CLOSE_SHARE = 0.2;

function litClauses(showing: Showing): boolean[] {
  return clausesAt(showing.staging.clauses, showsEditedText(showing) ? usePreview.getState().cursorPath : undefined);
}

function currentPicture(backdrop: string): Picture | undefined {
  const { showing, pull } = usePlayer.getState();
  if (!showing) return undefined;
  const { visuals, clauses } = showing.moment;
  const grip = new Vector3(...(pull?.grip ?? []));
  return {
    frame: visuals,
    clauses: showing.staging.clauses,
    states: clauses,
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
function isFramedClosely({ scene, moment: { visuals } }: Showing, root: number): boolean {
  const origin = positionAt(visuals.bodies, root);
  return scene.solids.some(
    ({ body, size }, place) =>
      scene.bodies[body].root === root &&
      positionAt(visuals.solids, place).distanceTo(origin) + Math.max(...size) > CLOSE_SHARE * scene.view.extent,
  );
}

export function resetView(stage: Stage): void {
  const { showing } = usePlayer.getState();
  if (!showing) return;
  const body = showing.staging.traveller;
  stage.rig.goHome(showing.scene, showing.moment.visuals, stage.canvas.clientWidth / stage.canvas.clientHeight || 1);
  useView.setState({
    viewpoint: body !== undefined && isFramedClosely(showing, body) ? { kind: "follow", body } : { kind: "orbit" },
  });
}

function memberOf({ staging }: Showing): string {
  return staging.members[staging.scenario];
}

/** Another benchmark gets its own view. An edit keeps the view, and loses only ids that may now mean something else. */
function adopt(stage: Stage, showing: Showing, before: Showing | undefined): void {
  const { scene } = showing;
  if (scene !== stage.world?.visuals) stage.setScene(scene);
  if (before && isSameBenchmark(before.subject, showing.subject) && memberOf(before) === memberOf(showing)) {
    if (scene.bodies.length !== before.scene.bodies.length) useView.setState({ picked: undefined });
    return;
  }
  useView.setState({ picked: undefined, firstAxis: 0, groups: DEFAULT_GROUPS });
  if (before?.scene !== scene) resetView(stage);
}

/** A stage that shows what the stores hold. The player draws each new frame itself. Throws without WebGL. */
export function connectStage(canvas: HTMLCanvasElement): { stage: Stage; disconnect(): void } {
  let backdrop = themeColor("--bg-scene");
  const stage = new Stage(canvas, () => currentPicture(backdrop));
  const ends = [
    usePlayer.subscribe(({ showing, ghosts, pull }, before) => {
      if (showing && showing.staging !== before.showing?.staging) adopt(stage, showing, before.showing);
      if (ghosts !== before.ghosts) stage.world?.solids.setGhosts(ghosts ?? []);
      if (ghosts !== before.ghosts || pull !== before.pull) stage.draw(pull !== undefined);
    }),
    usePreview.subscribe(({ cursorPath }, before) => {
      const clauses = usePlayer.getState().showing?.staging.clauses ?? [];
      if (String(clausesAt(clauses, cursorPath)) !== String(clausesAt(clauses, before.cursorPath))) stage.draw();
    }),
    useView.subscribe(({ layers }) => {
      usePlayer.setState({ wantsGhosts: layers.ghosts });
      stage.draw();
    }),
    useTheme.subscribe(() => {
      backdrop = themeColor("--bg-scene");
      stage.draw();
    }),
  ];
  return {
    stage,
    disconnect() {
      for (const end of ends) end();
      stage.dispose();
    },
  };
}
