import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
} from "mediabunny";
import { BenchwrightError } from "../../core/error.ts";

interface FrameEncoder {
  /** Copies the picture before it returns. */
  add(picture: HTMLCanvasElement): Promise<void>;
  /** An MP4 file. */
  finish(): Promise<Uint8Array>;
}

export async function createVideoEncoder(
  pixelsWide: number,
  pixelsHigh: number,
  frameRate: number,
): Promise<FrameEncoder> {
  // H.264 takes only even sizes.
  const [width, height] = [pixelsWide, pixelsHigh].map((length) => 2 * Math.round(length / 2));
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { width, height });
  if (!codec)
    throw new BenchwrightError(
      "no-video",
      "This browser cannot encode video here. Open the studio over https or on localhost, or use another browser.",
    );
  const canvas = new OffscreenCanvas(width, height);
  const source = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  const target = new BufferTarget();
  const output = new Output({ format: new Mp4OutputFormat(), target });
  output.addVideoTrack(source, { frameRate });
  await output.start();
  let frames = 0;
  return {
    add(picture) {
      canvas.getContext("2d")?.drawImage(picture, 0, 0, width, height);
      return source.add(frames++ / frameRate, 1 / frameRate);
    },
    async finish() {
      await output.finalize();
      return new Uint8Array(target.buffer as ArrayBuffer);
    },
  };
}
