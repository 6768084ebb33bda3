import { BenchwrightError } from "../../core/error.ts";
import { parseDocument } from "../../document/parse.ts";
import { decodeText } from "../../files/file-source.ts";
import { settled, useAnalysis } from "../language/analysis-store.ts";
import { showsEditedText } from "../preview/editor-link.ts";
import type { Showing } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { toast } from "../ui/toasts.ts";
import { bytesOf, isWholeText } from "../workspace/text-files.ts";
import { changeFiles, openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { type Shot, withCamera } from "./camera-edit.ts";
import { modelOf } from "./models.ts";

const ADVICE: Record<string, string> = {
  model: "is a model. Write a spec that names it as its scene, and add the camera there.",
  suite: "is a suite. Open the spec of one of its members, or write the camera under its defaults.",
  task: "is a task. Open the spec of its benchmark; a built-in suite has its own cameras, under obs_mode: image.",
};

function refuse(reason: string): never {
  throw new BenchwrightError("usage", `No camera was added: ${reason}`);
}

/** The file of the spec on screen. */
function specOf(showing: Showing): string {
  const { subject, checked } = useAnalysis.getState();
  if (subject === undefined || (showing.replay && !showsEditedText(showing)))
    refuse("this replay is not of the spec in the editor. Leave the replay, and open a spec.");
  if (usePreview.getState().stale) refuse(`${subject} has errors. Mend them first.`);
  const kind = checked.get(subject)?.kind ?? "";
  if (kind !== "spec")
    refuse(`${subject} ${ADVICE[kind] ?? "is no spec. A built-in suite has its own cameras, under obs_mode: image."}`);
  if (!showing.replay && showing.subject.file !== subject) refuse(`the view does not show ${subject} yet.`);
  return subject;
}

/** Writes a camera into the spec of `showing`, as one step of the editor's undo. */
export async function addCamera(showing: Showing, shot: Shot): Promise<void> {
  await settled();
  const path = specOf(showing);
  const bytes = useWorkspace.getState().files.get(path) as Uint8Array;
  if (!isWholeText(path, bytes)) refuse(`${path} is not UTF-8. Open it, and convert it first.`);
  const before = decodeText(bytes);
  const taken = showing.scene.cameras.map(({ name }) => name);
  const { text, name, term } = withCamera(before, path, shot, taken);
  if (text === before) return toast("info", `The camera "${name}" already has this view.`);
  // Only a file that is open has a history.
  openFile(path);
  modelOf(path, bytes);
  changeFiles([[path, bytesOf(path, text, bytes)]]);
  openFile(path, parseDocument(text, path).rangeOf(["cameras", name], "key"));
  if (term) toast("good", `Added the camera "${name}". The policy observes it as "${term}".`);
  else
    toast(
      "warn",
      `Added the camera "${name}". For the policy to see through it, list { type: camera, camera: ${name} } under ` +
        '"observation", with the other terms that it needs: a list replaces the default ones.',
    );
}
