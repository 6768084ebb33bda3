import { basename } from "pathe";
import { digestBytes } from "../../files/digest.ts";
import { encodeText, type FileMap } from "../../files/file-source.ts";
import type { XmlNode } from "../model/xml.ts";

/** A model as the engine is to see it. */
export interface Mount {
  /** Each path holds its file's digest, so `entry` changes with any byte of the model. */
  entry: string;
  files: FileMap;
  /** The element on each line, less one. No two documents share a line number, since errors name no file. */
  lines: XmlNode[];
  /** The path of the file that each `<mesh>` names. */
  meshPaths: Map<XmlNode, string>;
}

/** Hashing a large mesh costs more than all the rest of a load from the cache. */
const digests = new WeakMap<Uint8Array, string>();

export function toMount(root: XmlNode): Mount {
  const files = new Map<string, Uint8Array>();
  const lines: XmlNode[] = [];
  const meshPaths = new Map<XmlNode, string>();

  function add(bytes: Uint8Array, name: string, isUrdfMesh = false): string {
    const digest = digests.get(bytes) ?? digestBytes(bytes);
    digests.set(bytes, digest);
    // The name gives an asset its format and its default name. In URDF that is all that tells two meshes apart.
    const path = `/${digest}/${isUrdfMesh ? `${digest}-` : ""}${name}`;
    files.set(path, bytes);
    return path;
  }

  function addDocument(document: XmlNode): string {
    const nested = new Map<XmlNode, string>();
    const addNested = (node: XmlNode): void => {
      if (node.model) nested.set(node, addDocument(node.model));
      node.children.forEach(addNested);
    };
    addNested(document);

    const parts = ["\n".repeat(lines.length)];
    const write = (node: XmlNode): void => {
      const attributes = { ...node.attributes };
      for (const [name, { path, bytes }] of Object.entries(node.files ?? {}))
        attributes[name] = add(bytes, basename(path), name === "filename");
      if (node.name === "mesh" && node.files) meshPaths.set(node, attributes.file ?? attributes.filename);
      if (node.model) attributes.file = nested.get(node) as string;
      const text = Object.entries(attributes).map(([name, value]) => ` ${name}="${escapeValue(value)}"`);
      lines.push(node);
      parts.push(`<${node.name}${text.join("")}>\n`);
      node.children.forEach(write);
      parts.push(`</${node.name}>`);
    };
    write(document);
    return add(encodeText(parts.join("")), "model.xml");
  }

  return { entry: addDocument(root), files, lines, meshPaths };
}

function escapeValue(value: string): string {
  return value.replace(/[&<"\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
