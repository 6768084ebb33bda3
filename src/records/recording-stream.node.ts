import { PassThrough, Readable } from "node:stream";
import { ZipFile } from "yazl";
import { FIXED_TIME, type LazyRecording, recordingEntries } from "./recording.ts";

/** The zip of `encodeRecording`, with one episode in memory at a time. */
export function streamRecording(recording: LazyRecording): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = new PassThrough();
  zip.on("error", (error) => output.destroy(error)).outputStream.pipe(output);
  const options = { mtime: new Date(FIXED_TIME), forceDosTimestamp: true, compressionLevel: 1 };
  // Its reader may begin later than a failure, and still hears of it.
  output.on("error", () => {});
  for (const [name, read] of recordingEntries(recording)) {
    zip.addReadStreamLazy(name, options, (deliver) => {
      try {
        deliver(null, Readable.from([read()], { objectMode: false }));
      } catch (error) {
        output.destroy(error as Error);
      }
    });
  }
  zip.end();
  return output;
}
