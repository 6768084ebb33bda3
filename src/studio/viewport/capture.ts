import { BenchwrightError } from "../../core/error.ts";
import { isAtEnd, type Showing, seekTo, usePlayer } from "../preview/player-store.ts";
import { download } from "../ui/download.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { useView } from "./view-store.ts";

const FRAMES_A_SECOND = 30;

function fileStem({ info, replay, seed }: Showing): string {
  return `${info.members[info.scenario]}-${replay ? "replay" : `seed-${seed}`}`.replaceAll("/", "-");
}

/** The scene alone, without the controls that lie over it. */
export async function savePicture(viewer: SceneView): Promise<void> {
  const { showing } = usePlayer.getState();
  const blob = await new Promise<Blob | null>((resolve) => viewer.drawNow().toBlob(resolve));
  if (showing && blob) download(`${fileStem(showing)}-step-${showing.current.step}.png`, blob);
}

function arriveAt(step: number): Promise<Showing> {
  seekTo(step);
  return new Promise((resolve, reject) => {
    const unsubscribe = usePlayer.subscribe(({ seek, showing, problem }) => {
      if (seek !== undefined && showing && problem === undefined) return;
      unsubscribe();
      if (showing && problem === undefined) resolve(showing);
      else reject(new BenchwrightError("no-video", "The video was not saved, because the simulation stopped."));
    });
  });
}

/** Encodes the episode frame by frame, so the video is smooth however slowly this machine draws. */
async function film(viewer: SceneView, first: Showing, signal: AbortSignal): Promise<Uint8Array> {
  const media = await import("./video-encoder.ts");
  const { clientWidth, clientHeight } = viewer.canvas;
  const encoder = await media.createVideoEncoder(
    clientWidth * devicePixelRatio,
    clientHeight * devicePixelRatio,
    FRAMES_A_SECOND,
  );
  const stepsAFrame = usePlayer.getState().speed / FRAMES_A_SECOND / first.info.controlPeriod;
  for (let frame = 0; ; frame++) {
    const { current } = await arriveAt(Math.round(frame * stepsAFrame));
    await encoder.add(viewer.drawNow());
    if (isAtEnd(current) || signal.aborted) return encoder.finish();
  }
}

/** Saves the episode on screen from its start, at the chosen speed. Called again, it ends the video where it is. */
export async function toggleVideo(viewer: SceneView): Promise<void> {
  const { showing } = usePlayer.getState();
  const running = useView.getState().filming;
  if (running || !showing) return running?.abort();
  const filming = new AbortController();
  useView.setState({ filming });
  try {
    download(`${fileStem(showing)}.mp4`, await film(viewer, showing, filming.signal));
  } finally {
    useView.setState({ filming: undefined });
  }
}
