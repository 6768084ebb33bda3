import { isNode, parseDocument } from "yaml";
import { BenchwrightError } from "../../core/error.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { decodeText, encodeText } from "../../files/file-source.ts";
import { manifestChanges } from "../../manifest/changes.ts";
import type { Manifest } from "../../manifest/manifest.ts";

/** `bundle` with the fields that differ in `next` written into its spec. The rest of the text stays as it is. */
export function withFields(bundle: BenchmarkBundle, served: Manifest, next: Manifest): BenchmarkBundle {
  let text = decodeText(bundle.files.get(bundle.entry) ?? new Uint8Array());
  const document = parseDocument(text);
  const edits = Object.entries(next.env_config_schema)
    .filter(([key, field]) => manifestChanges(served.env_config_schema[key], field).length > 0)
    .map(([key, field]) => {
      const node = document.getIn(["env_config_schema", key], true);
      if (isNode(node) && node.range) return { from: node.range[0], to: node.range[1], field };
      const message = `${key} is not written under env_config_schema in the benchmark's own file, so it cannot be changed alone.`;
      throw new BenchwrightError("bad-proposal", `${message} Propose the benchmark's files.`);
    });
  for (const { from, to, field } of edits.sort((a, b) => b.from - a.from)) {
    // JSON on one line is right in a file of either syntax. A block's range includes its last line end.
    const written = JSON.stringify(field, null, 1).replace(/\n */g, " ");
    text = text.slice(0, from) + written + text.slice(from + text.slice(from, to).trimEnd().length);
  }
  return { ...bundle, files: new Map([...bundle.files, [bundle.entry, encodeText(text)]]) };
}
