interface Language {
  /** Monaco's name for it. `editor/monaco.ts` imports its grammar. */
  id: string;
  pattern: RegExp;
  /** The language service reads a `document`, the engine a `model`, and TypeScript a `script`. */
  role?: "document" | "model" | "script";
}

const LANGUAGES: readonly Language[] = [
  { id: "yaml", pattern: /\.(ya?ml|json)$/i, role: "document" },
  { id: "bddl", pattern: /\.bddl$/i, role: "document" },
  { id: "xml", pattern: /\.(xml|mjcf|urdf)$/i, role: "model" },
  { id: "typescript", pattern: /\.ts$/i, role: "script" },
  { id: "javascript", pattern: /\.js$/i, role: "script" },
  { id: "python", pattern: /\.py$/i },
  { id: "markdown", pattern: /\.md$/i },
];

export const DOCUMENT_LANGUAGES = LANGUAGES.filter(({ role }) => role === "document").map(({ id }) => id);

export function languageOf(path: string): Omit<Language, "pattern"> {
  return LANGUAGES.find(({ pattern }) => pattern.test(path)) ?? { id: "plaintext" };
}
