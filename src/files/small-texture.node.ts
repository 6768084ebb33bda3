/** Only a page draws scenes, so nothing here needs a texture to be small. */
export async function smallTexture(png: Uint8Array): Promise<Uint8Array> {
  return png;
}
