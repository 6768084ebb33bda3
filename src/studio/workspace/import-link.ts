import { counted } from "../../core/counted.ts";
import { sameBytes } from "../../files/file-source.ts";
import { launch } from "../app/launch.ts";
import { addAsNewFolder } from "./add-files.ts";
import { ancestorsOf, withoutSharedFolders } from "./paths.ts";
import { readShareFragment } from "./share-link.ts";
import { openFile, useWorkspace } from "./workspace-store.ts";

/** Opens a share link's files in a new folder, unless the workspace already has exactly those. */
export async function importLink(fragment: URLSearchParams): Promise<void> {
  const link = readShareFragment(fragment);
  const { files } = withoutSharedFolders(link.files);
  const open = [...files.keys()][[...link.files.keys()].indexOf(link.open)];
  const present = useWorkspace.getState().files;
  const copy = [...new Set([...present.keys()].flatMap(ancestorsOf))].find((folder) =>
    [...files].every(([path, bytes]) => sameBytes(present.get(`${folder}/${path}`), bytes)),
  );
  if (copy !== undefined) openFile(`${copy}/${open}`);
  // Any page can send the browser to a link, so only the user may let one write to the disk.
  else if (
    launch.folder === undefined ||
    confirm(`Add this link's ${counted(files.size, "file")} to a new folder in ${launch.folder}?`)
  )
    await addAsNewFolder(link, link.open);
}
