import { z } from "zod";
import type { Report } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import { parseDocument } from "../../document/parse.ts";
import { decodeText } from "../../files/file-source.ts";
import type { WrittenSpec } from "../written-spec.ts";

/**
 * A bundle that has this file runs each of its specs with that robot alone. So the specs stay as they are written, and
 * the choice travels, and is digested, like any other file.
 */
export const IMPOSED_ROBOT = "@robot/choice.json";

const choiceSchema = z.strictObject({ format: z.literal(1), name: z.string().min(1), file: z.string().min(1) });
export type ImposedRobot = z.infer<typeof choiceSchema>;

/** `spec` as if its author had brought the imposed robot, and supported no other. Nothing where none is imposed. */
export async function withImposedRobot(spec: WrittenSpec, report: Report): Promise<WrittenSpec | undefined> {
  const bytes = await spec.files.read(IMPOSED_ROBOT);
  if (!bytes) return undefined;
  const { data } = choiceSchema.safeParse(parseDocument(decodeText(bytes), IMPOSED_ROBOT).value);
  if (!data) {
    const message = `${IMPOSED_ROBOT} is damaged, or comes from a later release.`;
    return void report({ severity: "error", code: "bad-value", path: [], message });
  }
  const { name, file } = data;
  const robots = { ...(isRecord(spec.value.robots) && spec.value.robots), [name]: file };
  return { ...spec, value: { ...spec.value, robots, default_robot: name, supported_robots: [name] } };
}
