import { create } from "zustand";

export interface Layers {
  spec: boolean;
  ghosts: boolean;
  collision: boolean;
  contacts: boolean;
  frames: boolean;
  sites: boolean;
  shadows: boolean;
}

/** A free orbit, an orbit that travels with a body, or a camera of the model. */
export type Viewpoint = { kind: "orbit" } | { kind: "follow"; body: number } | { kind: "model"; camera: number };

/** How the scene is looked at. None of it bears on the simulation. */
export interface ViewState {
  layers: Layers;
  /** Whether each of the model's six groups is shown. */
  groups: boolean[];
  viewpoint: Viewpoint;
  picked?: number;
  /** Whether a plain drag on a body pulls it. */
  pullTool: boolean;
  showsPlots: boolean;
  /** Whether the pictures of the observation are shown, where it has any. */
  showsPictures: boolean;
  /** Which of the action's numbers the keys drive. */
  drivePage: number;
  /** Ends the video that is being made. */
  filming?: AbortController;
}

export const DEFAULT_GROUPS = [true, true, true, false, false, false];

export const useView = create<ViewState>(() => ({
  layers: { spec: true, ghosts: false, collision: false, contacts: false, frames: false, sites: true, shadows: true },
  groups: DEFAULT_GROUPS,
  viewpoint: { kind: "orbit" },
  pullTool: false,
  showsPlots: false,
  showsPictures: true,
  drivePage: 0,
}));

export function toggleLayer(layer: keyof Layers): void {
  useView.setState(({ layers }) => ({ layers: { ...layers, [layer]: !layers[layer] } }));
}
