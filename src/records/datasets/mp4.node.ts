// The episodes one after another, in real time, each as a chapter.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { FlatArray } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { ExportJob } from "./export-job.ts";
import { encodeVideo, Ffmpeg, frameRateOf } from "./ffmpeg.node.ts";
import type { Playback } from "./playback.ts";
import { shotTerms } from "./terms.ts";

/** Frames a second. */
const FASTEST = 60;

function sideBySide(pictures: readonly FlatArray[], height: number): FlatArray {
  if (pictures.length === 1) return pictures[0];
  const row = pictures[0].length / height;
  const frame = new Uint8Array(pictures.length * pictures[0].length);
  for (const [at, picture] of pictures.entries())
    for (let y = 0; y < height; y++)
      frame.set(picture.subarray(y * row, (y + 1) * row), (y * pictures.length + at) * row);
  return frame;
}

/** In ffmpeg's metadata format. The times are seconds. */
function chapterOf({ benchmark, recorded }: Playback, start: number, end: number): string {
  const ending = recorded.fault?.code ?? (recorded.success ? "success" : "failure");
  const title = `${benchmark}, episode ${recorded.episode}, seed ${recorded.seed}: ${ending}`;
  const [from, to] = [start, end].map((seconds) => Math.round(seconds * 1000));
  return `[CHAPTER]\nTIMEBASE=1/1000\nSTART=${from}\nEND=${to}\ntitle=${title.replace(/[=;#\\\n\r]/g, "\\$&")}\n`;
}

export async function writeMp4({ playbacks, shots, draft, scratch }: ExportJob): Promise<void> {
  const { cameras, width, height } = shots;
  if (width % 2 || height % 2)
    throw new BenchwrightError("usage", `Players need a video's sides to be even, which ${width}x${height} are not.`);
  const [bare, chapterFile] = [join(scratch, "bare.mp4"), join(scratch, "chapters.txt")];
  const chapters = [";FFMETADATA1\n"];
  let video: Ffmpeg | undefined;
  let rate = 0;
  let frames = 0;
  try {
    for await (const playback of playbacks) {
      const { env, moments } = playback;
      const ownRate = frameRateOf(env.controlPeriod);
      rate ||= ownRate / Math.ceil(ownRate / FASTEST);
      video ??= encodeVideo(bare, { width: width * cameras.length, height, rate }, ["-crf", "20"]);
      const terms = shotTerms(env, shots);
      const first = frames;
      let step = 0;
      for await (const { observation, isLast } of moments) {
        // A state shows in the frames that start before the next state does, and the last state in at least one.
        const due = Math.max(first + Math.ceil((++step * rate) / ownRate - 1e-6), frames + Number(isLast));
        if (frames === due) continue;
        const frame = sideBySide(
          terms.map(({ read }) => read(observation)),
          height,
        );
        for (; frames < due; frames++) await video.write(frame);
      }
      chapters.push(chapterOf(playback, first / rate, frames / rate));
    }
    await video?.finish();
  } finally {
    await video?.abort();
  }
  await writeFile(chapterFile, chapters.join(""));
  const inputs = ["-i", `file:${bare}`, "-f", "ffmetadata", "-i", `file:${chapterFile}`];
  // The handler's name lies in the file's first bytes, where it tells an earlier export from any other video.
  const copy = "-map 0 -map_chapters 1 -c copy -movflags +faststart -metadata:s:v handler_name=Benchwright";
  await new Ffmpeg([...inputs, ...copy.split(" ")], draft).finish();
}
