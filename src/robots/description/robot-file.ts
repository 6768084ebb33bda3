import { z } from "zod";
import type { Path, Report } from "../../core/diagnostic.ts";
import { checkFormat } from "../../core/format-version.ts";
import { unknownWord } from "../../core/suggest.ts";
import { isRecord, withoutSchemaKey } from "../../core/values.ts";

/** Keys that it does not know are reported with the likely one. */
function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? Object.keys(shape).join(" ") : undefined),
  });
}

/** `names` tells an editor which of the model's names to offer. */
function nameOf(names: "bodies" | "joints" | "sites" | "actuators" | "keyframes"): z.ZodString {
  return z.string().min(1).meta({ names });
}

const numbers = z.union([z.number(), z.array(z.number())], "Expected a number, or a list with one for each actuator.");

function byName<Entry extends z.ZodType>(entry: Entry): z.ZodOptional<z.ZodRecord<z.ZodString, Entry>> {
  return z.record(z.string(), entry).optional();
}

const armJoints = z.array(nameOf("joints")).describe("The arm's hinges and slides, from the base outwards.");

const gripper = mapping({
  actuator: z
    .union([nameOf("actuators"), z.array(nameOf("actuators")).min(1)], "Expected a name or a list of names.")
    .optional()
    .describe(
      "The actuator that drives the fingers, or several. An unnamed one, or a URDF's, goes by its joint's name. A hand, whose joints each get a target, has none.",
    ),
  open: numbers.optional().describe("The control that opens the gripper, in the actuator's units."),
  closed: numbers.optional().describe("The control that closes it."),
  fingers: z.array(nameOf("bodies")).min(1).describe("One body for each finger, which includes those below it."),
  palm: nameOf("bodies").optional().describe("A hand's palm, or a fixed jaw. In a grasp it counts as one more finger."),
});

const armEnd = {
  tool: z
    .preprocess(
      (value) => (typeof value === "string" ? { site: value } : value),
      mapping({
        site: nameOf("sites").optional().describe("A site at the tool point."),
        body: nameOf("bodies").optional().describe("The body that carries the tool, where the model has no site."),
        offset: z.array(z.number()).length(3).optional().describe("Metres, in the frame of the site or body."),
        quat: z
          .array(z.number())
          .length(4)
          .optional()
          .describe("w, x, y, z: turns that frame so that z leaves the hand."),
      }).refine((tool) => (tool.site === undefined) !== (tool.body === undefined), "Give either site or body."),
    )
    .optional()
    .describe("The point between the fingers, which end-effector control moves."),
  mocap: nameOf("bodies")
    .optional()
    .describe("For an arm without motors: a mocap body that is welded to the tool's body, and drags it."),
  gripper: gripper.optional().describe("The arm's gripper or hand."),
};

export const robotFileSchema = mapping({
  format: z.literal(1).optional(),
  name: z.string().optional().describe("For readers. A spec gives the robot the name that it uses."),
  model: z.string().min(1).describe("The robot's MJCF or URDF file, relative to this one."),
  base: nameOf("bodies").optional().describe("The body that base_* clauses read. By default the robot's root body."),
  arm_joints: armJoints.optional(),
  ...armEnd,
  arms: byName(mapping({ joints: armJoints, ...armEnd })).describe(
    "Several arms by name, in place of arm_joints, tool and gripper.",
  ),
  grippers: byName(gripper).describe("Grippers or hands that belong to no arm, by name."),
  wheels: mapping({
    left: nameOf("joints").describe("The left wheel's hinge. Turning it forwards drives along the base's x axis."),
    right: nameOf("joints").describe("The right wheel's hinge."),
    radius: z.number().positive().describe("Of a wheel, in metres."),
    track: z.number().positive().describe("Between the wheels, in metres."),
  })
    .optional()
    .describe("A differential drive, which base_velocity control moves."),
  home: z
    .union(
      [nameOf("keyframes"), z.array(z.number()), z.record(z.string(), z.number())],
      "Expected a keyframe's name, a number for each arm joint, or a map from joints to numbers.",
    )
    .optional()
    .describe("The pose that episodes start in, in radians and metres. By default the keyframe `home`, if any."),
});

export type RobotFile = z.infer<typeof robotFileSchema>;

export type WrittenArm = NonNullable<RobotFile["arms"]>[string];
export type WrittenGripper = z.infer<typeof gripper>;

/** Of all its arms, in order. */
export function armJointsOf({ arm_joints = [], arms = {} }: Partial<RobotFile>): string[] {
  return [...arm_joints, ...Object.values(arms).flatMap(({ joints }) => joints)];
}

/** Checks a robot file's form. `bindRobot` checks its names. */
export function checkRobotFile(value: unknown, report: Report): RobotFile | undefined {
  const { format, ...fields } = isRecord(value) ? withoutSchemaKey(value) : {};
  if (!checkFormat(format, report)) return undefined;
  const { data, error } = robotFileSchema.safeParse(isRecord(value) ? fields : value);
  for (const issue of error?.issues ?? []) {
    const path = issue.path as Path;
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys) {
        const advice = unknownWord("key", key, issue.message.split(" "));
        report({ severity: "error", code: "unknown-key", path: [...path, key], at: "key", ...advice });
      }
    } else if (isMissing(value, path)) {
      const message = `"${path.at(-1)}" is required.`;
      report({ severity: "error", code: "missing-key", message, path: path.slice(0, -1) });
    } else {
      const message = `${path.join(".") || "A robot file"}: ${issue.message.replace(/^Invalid input: |\.$/g, "")}.`;
      report({ severity: "error", code: "bad-value", message, path });
    }
  }
  return data;
}

function isMissing(value: unknown, [key, ...rest]: Path): boolean {
  if (key === undefined || !isRecord(value)) return false;
  return Object.hasOwn(value, key) ? isMissing(value[key], rest) : true;
}
