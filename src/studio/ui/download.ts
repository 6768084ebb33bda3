/** Long enough for the browser to have started reading. */
const KEEP_ADDRESS_MS = 60_000;

/** Saves `content` among the user's downloads. */
export function download(name: string, content: Blob | Uint8Array | string): void {
  const href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}
