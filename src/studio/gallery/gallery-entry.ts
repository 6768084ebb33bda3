export interface GalleryEntry {
  name: string;
  description: string;
  picture?: string;
  open(): unknown;
  /** Given where `open` leads to the user's own copy. */
  copyAgain?(): unknown;
}
