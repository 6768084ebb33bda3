import type { Command } from "../commands/commands.ts";
import { changeSpeed, nextSeed, restart, stepBy, togglePlaying, usePlayer } from "../preview/player-store.ts";
import { addCameraFromView } from "./camera-from-view.ts";
import { savePicture, toggleVideo } from "./capture.ts";
import { resetView } from "./connect-view.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { type Layers, toggleLayer, useView } from "./view-store.ts";

export const LAYERS: { layer: keyof Layers; title: string; shortcut?: string }[] = [
  { layer: "spec", title: "Spec shapes", shortcut: "Y" },
  { layer: "ghosts", title: "Sampled starts", shortcut: "G" },
  { layer: "collision", title: "Collision shapes", shortcut: "C" },
  { layer: "contacts", title: "Contacts", shortcut: "T" },
  { layer: "frames", title: "Body frames", shortcut: "X" },
  { layer: "sites", title: "Sites" },
  { layer: "shadows", title: "Shadows" },
];

export function toggleDriving(): void {
  usePlayer.setState(({ driving }) => ({ driving: !driving, playing: false, replay: undefined, seek: undefined }));
}

export function togglePlots(): void {
  useView.setState(({ showsPlots }) => ({ showsPlots: !showsPlots }));
}

export function togglePictures(): void {
  useView.setState(({ showsPictures }) => ({ showsPictures: !showsPictures }));
}

function toggleFollowing(): void {
  const { viewpoint, picked } = useView.getState();
  const body = picked ?? usePlayer.getState().showing?.info.traveller;
  const stops = body === undefined || (viewpoint.kind === "follow" && viewpoint.body === body);
  useView.setState({ viewpoint: stops ? { kind: "orbit" } : { kind: "follow", body } });
}

export const PLAYER_COMMANDS: Command[] = [
  { title: "Play or pause", shortcut: "Space", run: togglePlaying },
  { title: "Step forward", shortcut: ".", run: () => stepBy(1) },
  { title: "Step back", shortcut: ",", run: () => stepBy(-1) },
  { title: "Reset the episode", shortcut: "R", run: restart },
  { title: "Next seed", shortcut: "N", run: nextSeed },
  { title: "Play faster", shortcut: "]", run: () => changeSpeed(1) },
  { title: "Play slower", shortcut: "[", run: () => changeSpeed(-1) },
  { title: "Drive by hand", shortcut: "M", run: toggleDriving },
  { title: "Show or hide the plots", shortcut: "P", run: togglePlots },
  { title: "Show or hide what the policy sees", run: togglePictures },
];

export function viewerCommands(viewer: SceneView): Command[] {
  return [
    { title: "Reset the view", shortcut: "H", run: () => resetView(viewer) },
    { title: "Follow the picked body", shortcut: "F", run: toggleFollowing },
    ...LAYERS.map(({ layer, title, shortcut }) => ({
      title: `Show or hide ${title.toLowerCase()}`,
      shortcut,
      run: () => toggleLayer(layer),
    })),
    { title: "Add a camera from this view", run: () => addCameraFromView(viewer) },
    { title: "Save a picture", run: () => savePicture(viewer) },
    { title: "Save a video", run: () => toggleVideo(viewer) },
  ];
}
