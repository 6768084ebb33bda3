import { isRecord } from "../../core/values.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";

/** What `benchwright studio` put in the address that it printed. All are absent on a static host. */
interface Launch {
  /** A submitter's token for the evaluator at this origin. */
  token?: string;
  /** The name of the folder on disk that is being edited. */
  folder?: string;
  /** Tells that folder from others of its name. */
  id?: string;
}

/** A link's fragment may have been put after an address that has one already. */
function readFragment(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1).replaceAll("#", "&"));
}

/** The fragment that the page was opened with. It leaves the address, so that a copied address carries no token. */
export const fragment = readFragment();
history.replaceState(null, "", location.pathname + location.search);

/** The launch in `given`, which is then remembered, or else the last one in any tab. */
function latestLaunch(given = readFragment()): Launch {
  const token = given.get("token");
  if (token === null) {
    const earlier = readPreference("launch");
    return isRecord(earlier) ? earlier : {};
  }
  const latest = { token, folder: given.get("folder") ?? undefined, id: given.get("id") ?? undefined };
  writePreference("launch", latest);
  return latest;
}

export const launch = latestLaunch(fragment);

/** The newest token for this page's folder. After a restart it comes with the address, in this tab or another. */
export function folderToken(): string {
  const { id, token } = latestLaunch();
  if (id === launch.id) launch.token = token;
  return launch.token ?? "";
}
