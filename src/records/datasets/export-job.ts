import type { Playback } from "./playback.ts";
import type { Selection } from "./selection.ts";
import type { Shots } from "./terms.ts";

/** What the writer of a format is given. It holds no more than a few episodes at a time. */
export interface ExportJob {
  selection: Selection;
  playbacks: AsyncIterable<Playback>;
  shots: Shots;
  /** The file or folder to make. */
  draft: string;
  /** A folder for whatever else it needs meanwhile. */
  scratch: string;
  warn(message: string): void;
}
