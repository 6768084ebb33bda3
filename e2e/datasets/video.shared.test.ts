import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { recordSeen } from "./seen.ts";

const { cwd, cli, recorded } = await recordSeen(8, {
  "trip.js": "export const act = (_, { episode, step }) => [episode && step > 2 ? NaN : 99];",
});
const run = (program: string, line: string) => execFileSync(program, line.split(" "), { cwd, maxBuffer: 1 << 28 });
const probe = (file: string) =>
  JSON.parse(`${run("ffprobe", `-v error -count_frames -show_streams -show_chapters -of json ${file}`)}`);

test("a video shows each state of the failed episodes, from each camera, with a chapter for each", async () => {
  await cli("export seen.bwr failed.mp4 --failed --camera side --camera overview --size 160x120");
  const failed = recorded.filter(({ success }) => !success);
  const places = failed.flatMap(({ qpos }) => qpos);
  const { streams, chapters } = probe("failed.mp4");
  expect(failed.length).toBeOneOf([2, 3, 4, 5, 6]);
  expect(streams[0]).toMatchObject({
    codec_name: "h264",
    pix_fmt: "yuv420p",
    width: 320,
    height: 120,
    r_frame_rate: "50/1",
    nb_read_frames: `${places.length}`,
  });
  expect(chapters.map(({ start_time, tags }) => [Number(start_time), tags.title])).toEqual(
    failed.map(({ episode, seed }, at) => [
      expect.closeTo(at * 9 * 0.02),
      `seen, episode ${episode}, seed ${seed}: failure`,
    ]),
  );

  const pixels = run("ffmpeg", "-v error -i failed.mp4 -vf crop=160:120:0:0 -f rawvideo -pix_fmt rgb24 -");
  const pixelsInMetre = 60 / Math.tan(Math.PI / 8) / 0.8;
  for (const [frame, x] of places.entries()) {
    const offsetOf = (pixel: number) => 3 * (frame * 160 * 120 + pixel);
    const red = [...Array(160 * 120).keys()].filter(
      (pixel) => pixels[offsetOf(pixel)] > pixels[offsetOf(pixel) + 1] + 40,
    );
    const centre = (of) => red.reduce((total, pixel) => total + of(pixel) + 0.5, 0) / red.length;
    expect(Math.abs(centre((pixel) => pixel % 160) - 80 - x * pixelsInMetre)).toBeLessThan(1.5);
    expect(Math.abs(centre((pixel) => Math.floor(pixel / 160)) - 60 + 0.1 * pixelsInMetre)).toBeLessThan(1.5);
  }
});

test("an episode that faulted is shown up to its fault, and an earlier video is replaced", async () => {
  await cli("run seen.yaml --policy trip.js --episodes 2 --workers 1 --record trip.bwr");
  await cli("export trip.bwr trip.mp4 --size 64x48");
  await cli("export trip.bwr trip.mp4 --size 64x48 --failed");
  const { streams, chapters } = probe("trip.mp4");
  expect([streams[0].nb_read_frames, chapters.map(({ tags }) => tags.title)]).toEqual([
    "4",
    ["seen, episode 1, seed 1: bad-action"],
  ]);
});
