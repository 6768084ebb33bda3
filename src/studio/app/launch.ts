import { isRecord } from "../../core/values.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";

/** What `benchwright studio` put in the address that it printed. Both are absent on a static host. */
interface Launch {
  /** A submitter's token for the evaluator at this origin. */
  token?: string;
  /** The name of the folder on disk that is being edited. */
  folder?: string;
}

/** The fragment that the page was opened with. It leaves the address, so that a copied address carries no token. */
export const fragment = new URLSearchParams(location.hash.slice(1));
history.replaceState(null, "", location.pathname + location.search);

function readLaunch(): Launch {
  const token = fragment.get("token");
  if (token === null) {
    const earlier = readPreference("launch");
    return isRecord(earlier) ? earlier : {};
  }
  const given = { token, folder: fragment.get("folder") ?? undefined };
  writePreference("launch", given);
  return given;
}

export const launch = readLaunch();
