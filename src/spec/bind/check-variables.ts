import type { ArgumentFault } from "../vocabulary/declaration.ts";
import { reversedSpan } from "../vocabulary/span.ts";
import { type BoundVariable, faultOfDraw } from "../vocabulary/variables.ts";
import { type BindContext, INVALID } from "./context.ts";

const MOST_VARIABLES = 256;
const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

function faultOf(name: string, written: BoundVariable, context: BindContext): ArgumentFault | undefined {
  if (!NAME.test(name))
    return { code: "bad-name", message: "A variable's name has only letters, digits and _, and starts with no digit." };
  if (Object.hasOwn(context.parameters?.fields ?? {}, name))
    return { code: "repeated-item", message: `$${name} is a parameter already. Give the variable another name.` };
  const variable = context.variables?.get(name);
  const { moves, every } = written;
  if (!variable || variable === INVALID || moves === undefined) return faultOfDraw(written) ?? reversedSpan({ every });
  if (variable.kind !== "rotation" && variable.size !== 3)
    return { code: "bad-variable", path: ["moves"], message: "Only a point or a rotation can move a body." };
  if (!context.scene?.index.bodies[moves].mocap)
    return { code: "wrong-kind", path: ["moves"], message: 'A variable moves only a body with mocap="true".' };
  return reversedSpan({ every });
}

/** Reports keys of a variable that do not go together, and says whether all do. */
export function checkVariables(variables: ReadonlyMap<string, BoundVariable>, context: BindContext): boolean {
  const { report } = context;
  if (variables.size > MOST_VARIABLES) {
    const message = `A spec has at most ${MOST_VARIABLES} variables.`;
    report({ severity: "error", code: "too-large", path: ["variables"], at: "key", message });
    return false;
  }
  const faults = [...variables].flatMap(([name, written]) => {
    const fault = faultOf(name, written, context);
    return fault ? { ...fault, path: ["variables", name, ...(fault.path ?? [])], isOnKey: !fault.path } : [];
  });
  for (const { code, message, path, isOnKey } of faults)
    report({ severity: "error", code, message, path, at: isOnKey ? "key" : "value" });
  return faults.length === 0;
}
