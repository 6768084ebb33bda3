import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../core/error.ts";
import { useCommands } from "../commands/commands.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { usePacks } from "../packs/packs-store.ts";
import { linkToEditor } from "../preview/editor-link.ts";
import { Player } from "../preview/player.ts";
import { observesPictures, usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Captions } from "./Captions.tsx";
import { PLAYER_COMMANDS } from "./commands.ts";
import { connectViewer } from "./connect-view.ts";
import { DriveLegend } from "./DriveLegend.tsx";
import { Outcome } from "./Outcome.tsx";
import { Plots } from "./Plots.tsx";
import { PolicyPictures } from "./PolicyPictures.tsx";
import { listenToPointer } from "./pointer.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { Transport } from "./Transport.tsx";
import { ViewTools } from "./ViewTools.tsx";
import { useView } from "./view-store.ts";
import "./viewport.css";

/** Tells tests and the gallery's photographer what has been drawn. */
function describeDrawn(root: HTMLElement): void {
  const { showing } = usePlayer.getState();
  if (!showing) return;
  const { info, current, subject } = showing;
  Object.assign(root.dataset, {
    ready: true,
    benchmark: info.members[info.scenario],
    digest: subject.digest,
    step: current.step,
    stateHash: current.outcome?.state_hash ?? "",
    heap: info.heapBytes,
  });
}

function start(root: HTMLElement, viewer: SceneView | undefined): () => void {
  const listening = new AbortController();
  if (viewer) listenToPointer(viewer, listening.signal);
  const unlink = linkToEditor();
  const player = new Player(async (isMoving) => {
    // A video draws each of its frames itself.
    if (!usePlayer.getState().film) await (viewer?.draw(isMoving) ?? new Promise(requestAnimationFrame));
    describeDrawn(root);
  });
  return () => {
    listening.abort();
    unlink();
    player.stop();
    usePlayer.setState({ showing: undefined, ghosts: undefined, pictures: undefined });
  };
}

/** Says why there is no picture. */
function Placeholder(): ReactNode {
  const stale = usePreview((state) => state.stale);
  const hasBenchmark = usePreview((state) => state.benchmark !== undefined);
  const isChecking = useAnalysis((state) => state.busy);
  const hasProblem = usePlayer((state) => state.problem !== undefined);
  const installing = usePacks((state) => state.installing?.pack.title);
  if (hasProblem) return null;
  if (installing && stale && !hasBenchmark) return <p className="empty">Installing {installing}…</p>;
  const absence = stale ? "No preview until the errors are mended." : "Open a spec or a model to see it here.";
  return <p className="empty">{hasBenchmark || (isChecking && !stale) ? "Loading the scene…" : absence}</p>;
}

export default function Viewport(): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [viewer, setViewer] = useState<SceneView>();
  const [blindness, setBlindness] = useState<string>();
  const isShowing = usePlayer((state) => state.showing !== undefined);
  const driving = usePlayer((state) => state.driving && !state.replay);
  const hasPictures = usePlayer(observesPictures);
  const { showsPlots, showsPictures, pullTool } = useView();
  useCommands(PLAYER_COMMANDS);

  useEffect(() => {
    let connection: ReturnType<typeof connectViewer> | undefined;
    try {
      connection = connectViewer(canvas.current as HTMLCanvasElement);
    } catch (error) {
      setBlindness(messageOf(error));
    }
    setViewer(connection?.viewer);
    const stop = start(root.current as HTMLElement, connection?.viewer);
    return () => {
      stop();
      connection?.disconnect();
    };
  }, []);

  useEffect(() => {
    if (driving) canvas.current?.focus();
  }, [driving]);

  return (
    <div ref={root} className="viewport">
      <div className="viewport-stage">
        <div className="viewport-scene">
          <canvas
            ref={canvas}
            tabIndex={0}
            aria-label="3D view of the scene"
            data-pulls={pullTool}
            data-blank={!isShowing}
          />
          {!isShowing && <Placeholder />}
          <div className="stack viewport-overlay">
            <div className="row viewport-top">
              <Captions />
              {viewer && isShowing && <ViewTools viewer={viewer} />}
            </div>
            <div className="stack viewport-bottom">
              <Outcome blindness={blindness} />
              {driving && <DriveLegend />}
            </div>
          </div>
        </div>
        {hasPictures && showsPictures && <PolicyPictures />}
      </div>
      {showsPlots && <Plots />}
      <Transport />
    </div>
  );
}
