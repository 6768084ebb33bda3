import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";

export const BALL = '<mujoco><worldbody><body name="ball"><freejoint/><geom size=".1"/></body></worldbody></mujoco>';
export const SPEC = "scene: ball.xml\nmax_steps: 10\nsuccess: { body_below_z: [ball, -1] }\n";
export const TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
/** What the console says while a server is away, or has a new token. */
export const OUTAGE = /status of (401|409|412)|net::ERR_/;

export const saveState = (page) => page.getByTestId("save-state");
export const row = (page, path: string) => page.getByRole("tree").getByTitle(path, { exact: true });

export async function exported(page, button = page.getByRole("banner").getByRole("button", { name: "Export a zip" })) {
  const saving = page.waitForEvent("download");
  await button.click();
  const files = unzipSync(readFileSync(await (await saving).path()));
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, strFromU8(bytes)]));
}

/** Each file's bytes, as Latin-1. */
export function onDisk(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (path) => !path.includes(".benchwright-") && statSync(join(folder, path), { throwIfNoEntry: false })?.isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "latin1")]));
}
