import { basename } from "pathe";

/** The least spec that runs a model, to be kept beside it. */
export function modelSpecText(model: string): string {
  return `scene: ${JSON.stringify(basename(model))}
max_steps: 500

# Say what counts as success. Ctrl+Space lists the conditions and this scene's names, and so does a click on a body.
# success:
#   all:
#     - body_above_z: [BODY, 0.5]
`;
}
