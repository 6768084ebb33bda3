/** How the versions of MuJoCo's classic renderer differ. */
export interface LookRules {
  /** Whether flat textures that are marked as sRGB are decoded, which darkens them. */
  decodesSrgb: boolean;
  /** Whether primitives have texture coordinates, and all coordinates follow `texrepeat`. */
  mapsPrimitives: boolean;
  /** Otherwise all faces cast them, with a bias. */
  shadowsFromBackFaces: boolean;
}

export const LOOK_RULES = {
  "3.12": { decodesSrgb: true, mapsPrimitives: true, shadowsFromBackFaces: false },
  "3.2": { decodesSrgb: false, mapsPrimitives: false, shadowsFromBackFaces: true },
} satisfies Record<string, LookRules>;

export type Look = keyof typeof LOOK_RULES;
export const LOOKS = Object.keys(LOOK_RULES) as Look[];
