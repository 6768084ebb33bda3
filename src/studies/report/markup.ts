/** Text that is already HTML. */
export interface Markup {
  markup: string;
}

type Part = string | number | Markup | false | undefined | readonly Part[];

function write(part: Part): string {
  if (part === false || part === undefined) return "";
  if (typeof part !== "object") return String(part).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return "markup" in part ? part.markup : part.map(write).join("");
}

/** Every string that is put in stays text. */
export function html(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: String.raw({ raw: template }, ...parts.map(write)) };
}
