import { decodeText, encodeText, type FileSource } from "../../files/file-source.ts";
import { VIEWER_EXTENT } from "../../physics/visuals/visuals.ts";

/** From the table's side. By the scenes' own settings a viewer starts behind the robot, which hides the task. */
const VIEW = `<statistic center="0 0.6 0.15"/><visual><global azimuth="160" elevation="-25"/></visual><custom><numeric name="${VIEWER_EXTENT}" data="0.9"/></custom>`;

/** The same files, with the viewer's start added to `scene`. It has no bearing on physics. */
export function withView(files: FileSource, scene: string): FileSource {
  return {
    async read(path) {
      const bytes = await files.read(path);
      return bytes && path === scene ? encodeText(decodeText(bytes).replace("</mujoco>", `${VIEW}</mujoco>`)) : bytes;
    },
  };
}
