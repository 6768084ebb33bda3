/** Users' names and descriptions stay text. An underscore inside a word marks nothing. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*[\]<>!&~|#$:@]|(?<![a-z\d])_|_(?![a-z\d])|(?<=www)\./gi, "\\$&");
}
