// Declarations in words, as Markdown, for hovers, schemas and the reference page.

import { describeDomain } from "../bind/value.ts";
import type { Declaration, ValueType } from "../vocabulary/declaration.ts";
import { isRequired } from "../vocabulary/value-type.ts";

/** The numbers that a type is or holds. */
function numbersOf(type: ValueType): Extract<ValueType, { kind: "number" }> | undefined {
  if (type.kind === "list") return numbersOf(type.of);
  if (type.kind === "either") return numbersOf(type.single);
  return type.kind === "number" ? type : undefined;
}

/** A type's description with its unit, domain and default. */
export function describeType(type: ValueType): string {
  const numbers = numbersOf(type);
  const domain = numbers ? describeDomain(numbers) : "";
  const shown = JSON.stringify(type.default)?.replaceAll(",", ", ");
  return [
    type.desc,
    numbers?.unit && `Unit: ${numbers.unit}.`,
    domain && `Must be ${domain}.`,
    shown && !["[]", "{}", '""'].includes(shown) && `Default: \`${shown}\`.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Such as `grasped(body, gripper_prefix?)`. */
function signatureOf({ name, args }: Declaration): string {
  const list = Object.entries(args).map(([key, type]) => (isRequired(type) ? key : `${key}?`));
  return `${name}(${list.join(", ")})`;
}

export function describeDeclaration(declaration: Declaration): string {
  const { desc, unit, args } = declaration;
  const lines = Object.entries(args).map(([key, type]) => `- \`${key}\`: ${describeType(type)}`);
  const margin = unit ? ` Its margin is in ${unit}.` : "";
  return [`\`${signatureOf(declaration)}\``, desc + margin, lines.join("\n")].filter(Boolean).join("\n\n");
}
