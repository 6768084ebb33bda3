import { encodeText } from "../../files/file-source.ts";

const TEXTS = import.meta.glob<string>("./*.yaml", { query: "?raw", import: "default", eager: true });

/** By the names that `--policy-config` takes. */
export const BUNDLED_RECIPES: ReadonlyMap<string, Uint8Array> = new Map(
  Object.entries(TEXTS).map(([path, text]) => [path.slice("./".length, -".yaml".length), encodeText(text)]),
);
