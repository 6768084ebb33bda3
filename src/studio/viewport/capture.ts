import { filmFrames } from "../preview/film.ts";
import { type Showing, usePlayer } from "../preview/player-store.ts";
import { download } from "../ui/download.ts";
import type { SceneView } from "./scene/scene-view.ts";
import type { createVideoEncoder } from "./video-encoder.ts";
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

/** Encodes the episode frame by frame, so the video is smooth however slowly this machine draws. */
async function saveVideo(viewer: SceneView, signal: AbortSignal): Promise<void> {
  const [width, height] = [viewer.canvas.clientWidth, viewer.canvas.clientHeight].map((n) => n * devicePixelRatio);
  let video: { name: string; encoder: Awaited<ReturnType<typeof createVideoEncoder>> } | undefined;
  for await (const showing of filmFrames(FRAMES_A_SECOND)) {
    video ??= {
      name: `${fileStem(showing)}.mp4`,
      encoder: await (await import("./video-encoder.ts")).createVideoEncoder(width, height, FRAMES_A_SECOND),
    };
    await video.encoder.add(viewer.drawNow());
    if (signal.aborted) break;
  }
  if (video) download(video.name, await video.encoder.finish());
}

/** Saves the episode on screen from its start, at the chosen speed. Called again, it ends the video where it is. */
export async function toggleVideo(viewer: SceneView): Promise<void> {
  const running = useView.getState().filming;
  if (running || !usePlayer.getState().showing) return running?.abort();
  const filming = new AbortController();
  useView.setState({ filming });
  try {
    await saveVideo(viewer, filming.signal);
  } finally {
    useView.setState({ filming: undefined });
  }
}
