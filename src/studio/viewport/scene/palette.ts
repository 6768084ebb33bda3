import { Color, ColorManagement } from "three";

// Models are lit and coloured for the engine's own renderer, which works on sRGB values as they are.
ColorManagement.enabled = false;

/** The same in both themes, since they are seen against the scene's own colours. */
export const PALETTE = {
  met: new Color("#22c55e"),
  unmet: new Color("#f59e0b"),
  violated: new Color("#ef4444"),
  clear: new Color("#94a3b8"),
  reward: new Color("#38bdf8"),
  start: new Color("#a78bfa"),
  event: new Color("#ec4899"),
  picked: new Color("#3b82f6"),
  collision: new Color("#2dd4bf"),
  contact: new Color("#f43f5e"),
  axes: [new Color("#ef4444"), new Color("#22c55e"), new Color("#3b82f6")],
};
