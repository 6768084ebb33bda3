import { join } from "pathe";
import { resolveFrom } from "../../files/file-source.ts";

/** The path that `reference` means in the file `from`, whose compiler setting, such as `meshdir`, is `folder`. */
export function assetPath(from: string, folder: string, reference: string): string {
  return resolveFrom(join(resolveFrom(from, folder || "."), "file"), reference);
}
