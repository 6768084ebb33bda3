// The runtime reports in the words of its C++ source. These put the cause and a remedy in their place.
import { messageOf } from "../../core/error.ts";
import { MEMORY_MIB } from "./runtime.ts";

const NEWEST_IR_VERSION = 13;
const NEWEST_OPSET = 26;
const OUT_OF_MEMORY = `It needs over ${MEMORY_MIB} MiB of memory.`;
const NEWEST = `Export it with opset ${NEWEST_OPSET} or lower, as in torch.onnx.export(…, opset_version=18), and IR version ${NEWEST_IR_VERSION} or lower, as in model.ir_version = 10 before onnx.save.`;

const LOAD_ERRORS: [RegExp, (...found: string[]) => string][] = [
  [/Unsupported model IR version: (\d+)/, (version) => `Its IR version, ${version}, is too new. ${NEWEST}`],
  [/Opset (\d+) is under development/, (opset) => `Its opset, ${opset}, is too new. ${NEWEST}`],
  [
    /(\S+)\(-?\d+\) is not a registered function|No Op registered for (\S+)/,
    (custom, plain) =>
      `It uses the operator ${custom ?? plain}, which its opset does not have. Export it with standard ONNX operators only.`,
  ],
  [
    /Could not find an implementation for (\w+)/,
    (operator) =>
      `Its ${operator} node cannot run with these types or this opset. Export it in float32, with an opset from 11 to ${NEWEST_OPSET}.`,
  ],
  [
    /unsupported data type/,
    () =>
      "An input or output has a type that cannot be read, such as bfloat16 or float8. Cast it to float32 in the export.",
  ],
  [
    /external (data|initializer)/i,
    () => "Its external weights do not fit it. Copy or export the model and its weights again, together.",
  ],
];

/** The sentence at the end of a report, without the source file, signature and failed assertion before it. */
function plainCause(report: string): string {
  const cause = report
    .replace(/^.*(ERROR_MESSAGE|Status Message): /s, "")
    .replace(/^.*\[ONNXRuntimeError\] : \d+ : \w+ : /s, "")
    .replace(/^.* was false\. /s, "")
    .replace(/^.*\.(cc|h):\d+ (.*::[^(]*\(.*?\)( const)?( \[.*?\])? |\w+ )/s, "")
    .replace(/\[\w+Error\] /g, "")
    .trim()
    .replace(/\.$/, "");
  return cause === "" || /::|\.(cc|cpp|h)\b|^\d+$/.test(cause) ? "" : ` (${cause})`;
}

export function isOutOfMemory(error: unknown): boolean {
  return /bad_alloc|failed to allocate/i.test(messageOf(error));
}

export function explainLoadError(error: unknown): string {
  if (isOutOfMemory(error)) return OUT_OF_MEMORY;
  const report = messageOf(error);
  for (const [pattern, explain] of LOAD_ERRORS) {
    const found = pattern.exec(report);
    if (found) return explain(...found.slice(1));
  }
  return `It is not a valid ONNX model${plainCause(report)}. Export it again, and try onnx.checker.check_model on it.`;
}

export function explainRunError(error: unknown): string {
  if (isOutOfMemory(error)) return OUT_OF_MEMORY;
  const report = messageOf(error);
  const operator = /while running (\w+) node/.exec(report)?.[1];
  const subject = operator ? `Its ${operator} node` : "It";
  return `${subject} does not run${plainCause(report)}. Check that it gets the observation that it was exported for, in a batch of one.`;
}
