import { join } from "pathe";
import { z } from "zod";
import { BenchwrightError } from "../../core/error.ts";
import type { FileSource } from "../../files/file-source.ts";
import type { PythonChoice } from "../policy-choice.ts";
import { recipeSchema } from "../recipes/schema.ts";
import { parseSettings } from "../settings.ts";

/** The model's own folder, a step's, and the one that `lerobot-train` was given. */
const PLACES = [".", "pretrained_model", "checkpoints/last/pretrained_model"];

const settingsSchema = recipeSchema.extend({
  /** Replaces those keys of the checkpoint's config.json. */
  config: z.record(z.string(), z.unknown()).optional(),
});

async function findModel(path: string, files: FileSource): Promise<string> {
  for (const place of path === "" ? [] : PLACES)
    if (await files.read(join(path, place, "config.json"))) return join(path, place);
  const remedy = 'Give the folder that lerobot-train wrote, or fetch one with "hf download REPO --local-dir FOLDER".';
  throw new BenchwrightError(
    "missing-file",
    `Cannot find a LeRobot checkpoint in "${path}": it has no config.json. ${remedy}`,
  );
}

export async function readCheckpoint(
  path: string,
  files: FileSource,
  settings?: { path: string; bytes: Uint8Array },
): Promise<PythonChoice> {
  const choice: PythonChoice = {
    kind: "python",
    library: "lerobot",
    file: await findModel(path, files),
    className: "LeRobot",
  };
  if (!settings) return choice;
  const { config, ...recipe } = parseSettings(settingsSchema, settings.path, settings.bytes);
  return { ...choice, settings: config, recipe };
}
