import { type ReactNode, useEffect, useRef, useState } from "react";
import { messageOf } from "../../document/error.ts";
import { useCommands } from "../commands/commands.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { linkToEditor } from "../preview/editor-link.ts";
import { Player } from "../preview/player.ts";
import { usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Captions } from "./Captions.tsx";
import { PLAYER_COMMANDS } from "./commands.ts";
import { connectStage } from "./connect-stage.ts";
import { DriveLegend } from "./DriveLegend.tsx";
import { Outcome } from "./Outcome.tsx";
import { Plots } from "./Plots.tsx";
import { listenToPointer } from "./pointer.ts";
import type { Stage } from "./scene/stage.ts";
import { Transport } from "./Transport.tsx";
import { ViewTools } from "./ViewTools.tsx";
import { useView } from "./view-store.ts";
import "./viewport.css";

/** Tells tests and the gallery's photographer what has been drawn. */
function describeDrawn(root: HTMLElement): void {
  const { showing } = usePlayer.getState();
  if (!showing) return;
  const { staging, moment, subject } = showing;
  Object.assign(root.dataset, {
    ready: true,
    benchmark: staging.members[staging.scenario],
    digest: subject.digest,
    step: moment.step,
    stateHash: moment.ending?.state_hash ?? "",
    heap: staging.heapBytes,
  });
}

function start(root: HTMLElement, stage: Stage | undefined): () => void {
  const listening = new AbortController();
  if (stage) listenToPointer(stage, listening.signal);
  const unlink = linkToEditor();
  const player = new Player(async (isMoving) => {
    // A video draws each of its frames itself.
    if (!useView.getState().filming) await (stage?.draw(isMoving) ?? new Promise(requestAnimationFrame));
    describeDrawn(root);
  });
  return () => {
    listening.abort();
    unlink();
    player.stop();
    usePlayer.setState({ showing: undefined, ghosts: undefined });
  };
}

/** Says why there is no picture. */
function Placeholder(): ReactNode {
  const stale = usePreview((state) => state.stale);
  const hasBenchmark = usePreview((state) => state.benchmark !== undefined);
  const isChecking = useAnalysis((state) => state.busy);
  const hasProblem = usePlayer((state) => state.problem !== undefined);
  if (hasProblem) return null;
  const absence = stale ? "No preview until the errors are mended." : "Open a spec or a model to see it here.";
  return <p className="empty">{hasBenchmark || (isChecking && !stale) ? "Loading the scene…" : absence}</p>;
}

export default function Viewport(): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [stage, setStage] = useState<Stage>();
  const [blindness, setBlindness] = useState<string>();
  const isShowing = usePlayer((state) => state.showing !== undefined);
  const driving = usePlayer((state) => state.driving && !state.replay);
  const { showsPlots, pullTool } = useView();
  useCommands(PLAYER_COMMANDS);

  useEffect(() => {
    let connection: ReturnType<typeof connectStage> | undefined;
    try {
      connection = connectStage(canvas.current as HTMLCanvasElement);
    } catch (error) {
      setBlindness(messageOf(error));
    }
    setStage(connection?.stage);
    const stop = start(root.current as HTMLElement, connection?.stage);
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
      <div className="viewport-scene">
        <canvas
          ref={canvas}
          tabIndex={0}
          aria-label="3D view of the scene"
          data-pulls={pullTool}
          data-blank={!isShowing}
        />
        {!isShowing && <Placeholder />}
        <div className="viewport-overlay">
          <div className="viewport-top">
            <Captions />
            {stage && isShowing && <ViewTools stage={stage} />}
          </div>
          <div className="viewport-bottom">
            <Outcome blindness={blindness} />
            {driving && <DriveLegend />}
          </div>
        </div>
      </div>
      {showsPlots && <Plots />}
      <Transport />
    </div>
  );
}
