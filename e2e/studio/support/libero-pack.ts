import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { unzipSync, zipSync } from "fflate";

const SIDE = 4096;

/** Writes LIBERO's zip to `path`, with each tiny stand-in texture blown up to the size of a scanned object's. */
export async function withLargeTextures(page: Page, shared: string, path: string): Promise<string> {
  const files = unzipSync(readFileSync(join(shared, "libero.zip")));
  const standIns = Object.keys(JSON.parse(readFileSync(join(shared, "STANDINS.json"), "utf8")));
  for (const name of standIns.filter((each) => each.endsWith(".png"))) {
    const large = await page.evaluate(
      async ({ png, side }) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
        const image = await createImageBitmap(new Blob([Uint8Array.from(png)]));
        canvas.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0, side, side);
        return canvas.toDataURL().split(",")[1];
      },
      { png: [...files[name]], side: SIDE },
    );
    files[name] = Buffer.from(large, "base64");
  }
  writeFileSync(path, zipSync(files, { level: 0 }));
  return path;
}
