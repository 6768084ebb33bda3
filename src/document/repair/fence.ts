import type { Repair } from "../fault.ts";

/** Removes the Markdown fence that comes along when a file is copied from a page or a chat. */
export function repairFence(text: string): Repair {
  const spans = [...text.matchAll(/^```\w*$/gm)].map(({ 0: fence, index }) => ({
    from: index,
    to: index + fence.length,
  }));
  const message = "This is a Markdown code fence, not part of the file. Remove it.";
  return {
    faults: spans.map((span) => ({ ...span, code: "code-fence", message, suggestion: "" })),
    edits: spans.map((span) => ({ ...span, text: "" })),
  };
}
