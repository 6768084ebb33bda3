import { expect, test } from "vitest";
import { lossesOfExtension } from "./extension.ts";

const OLD = {
  metric_name: "success_rate",
  metric_menu: { time: { direction: "lower", desc: "" } },
  env_config_schema: {
    robot: { values: ["a", "b"], default: "a", desc: "" },
    gait: { values: { a: ["walk"], b: ["walk", "trot"] }, default: "walk", desc: "", when: { robot: ["a", "b"] } },
    mass: { type: "float", range: [1, 2], default: 1, desc: "" },
  },
};

function losses(change) {
  const next = structuredClone(OLD);
  change(next.env_config_schema, next);
  return lossesOfExtension(OLD, next);
}

test("more values, branches, fields and metrics lose nothing", () => {
  const grow = ({ robot, gait, mass }, next) => {
    robot.values.push("c");
    gait.when.robot.push("c");
    gait.values.c = ["hop"];
    delete mass.range;
    next.env_config_schema.wind = { type: "float", default: 0, desc: "" };
    next.metric_menu.spl = { direction: "higher", desc: "" };
  };
  expect(losses(grow)).toEqual([]);
});

test.each([
  ["drops the field mass", (fields) => delete fields.mass],
  ["drops trot from gait", ({ gait }) => gait.values.b.pop()],
  ["changes the type of mass", ({ mass }) => Object.assign(mass, { type: "int" })],
  ["changes the default of robot", ({ robot }) => Object.assign(robot, { default: "b" })],
  ["offers mass in fewer cases", ({ mass }) => Object.assign(mass, { when: { robot: "a" } })],
  ["adds wind without a default", (fields) => Object.assign(fields, { wind: { type: "float", desc: "" } })],
  [
    "drops the metric time or turns its direction",
    (_, next) => Object.assign(next.metric_menu.time, { direction: "higher" }),
  ],
])("a new version that %s is no extension", (loss, change) => {
  expect(losses(change)).toEqual([loss]);
});
