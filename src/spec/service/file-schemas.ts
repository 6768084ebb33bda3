import { z } from "zod";
import { robotFileSchema } from "../../robots/description/robot-file.ts";
import { MANIFEST_SCHEMA, SCHEMA_KEY, taskSchema } from "./manifest-schema.ts";
import type { Schema } from "./schema.ts";
import { SPEC_SCHEMA, SUITE_SCHEMA } from "./spec-schema.ts";
import { studySchema } from "./study-schema.ts";

/** zod does not describe the short form of `tool`, which it turns into the long one before it checks it. */
function withShortTool({ properties, ...rest }: Schema): Schema {
  const { description, ...tool } = properties?.tool ?? {};
  const anyOf = [tool, { type: "string", names: "sites" }];
  return { ...rest, properties: { ...properties, tool: { description, anyOf } } };
}

function robotSchema(): Schema {
  const whole = z.toJSONSchema(robotFileSchema, { io: "input", target: "draft-7" }) as Schema;
  const { properties: { arms, ...properties } = {}, ...rest } = withShortTool(whole);
  return {
    ...rest,
    description: "A robot: its model, and which parts of that are its arms, tools, grippers and wheels.",
    properties: {
      ...SCHEMA_KEY,
      ...properties,
      arms: { ...arms, additionalProperties: withShortTool(arms.additionalProperties as Schema) },
    },
  };
}

/** The schema of each kind of file. */
export const FILE_SCHEMAS = {
  spec: SPEC_SCHEMA,
  suite: SUITE_SCHEMA,
  manifest: MANIFEST_SCHEMA,
  task: taskSchema(),
  study: studySchema(),
  robot: robotSchema(),
} satisfies Record<string, Schema>;
