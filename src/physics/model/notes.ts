import type { Finding, Path } from "../../core/diagnostic.ts";
import type { Place, XmlNode } from "./xml.ts";

/** Something that a model's author should know, though the model loads. */
export interface ModelWarning {
  code: string;
  message: string;
  place: Place;
  /** The name of the attached model that it is about. That of an added robot is its prefix. */
  attached?: string;
}

/** What reading, compiling and using a scene have found out about it. */
export interface SceneNotes {
  readonly warnings: ModelWarning[];
  /** Whether its episodes differ from those under revision 1 of the rules. See `Benchmark.revision`. */
  isRevised: boolean;
}

/** `node` must stay in the tree. For an element that is dropped, give its parent, and its own `place`. */
export function warnAt(node: XmlNode, code: string, message: string, place: Place = node.place): void {
  node.warnings = [...(node.warnings ?? []), { code, message, place }];
}

/** For what loads here, though not in MuJoCo's own tools. `cause` continues a sentence. */
export function warnOfRefusal(node: XmlNode, cause: string, place?: Place): void {
  warnAt(node, "mujoco-refuses", `This loads here, but MuJoCo itself refuses the file: ${cause}.`, place);
}

/** Gathers the `warnings` and `isRevised` of a tree's elements. */
export function notesOf(root: XmlNode): SceneNotes {
  const notes: SceneNotes = { warnings: [], isRevised: false };
  function gather(node: XmlNode, attached?: string): void {
    for (const warning of node.warnings ?? []) notes.warnings.push({ ...warning, attached });
    notes.isRevised ||= node.isRevised === true;
    if (node.model) gather(node.model, attached ?? node.attributes.name);
    for (const child of node.children) gather(child, attached);
  }
  gather(root);
  return notes;
}

/** As a finding on `path`, the words that lead to the model. */
export function warningFinding({ code, message, place }: ModelWarning, path: Path): Finding {
  return { severity: "warning", code, message, path, origin: place };
}
