import { expect, test } from "vitest";
import type { Finding } from "../../core/diagnostic.ts";
import { parseDocument } from "../../document/parse.ts";
import { refusal } from "../../physics/testing/scenes.ts";
import { HERON } from "../testing/user-arms.ts";
import { filesOf, worldOf } from "../testing/worlds.ts";
import { lintRobotFile } from "./read-robot.ts";

const PATH = "heron/heron.robot.yaml";
const TEXT = HERON[PATH];

async function lint(text: string) {
  const findings: Finding[] = [];
  await lintRobotFile(filesOf(HERON), PATH, parseDocument(text, PATH).value, (finding) => findings.push(finding));
  return findings;
}

test.each(["", "home: home", "home: { axis2: 0.5 }", "base: foot\nformat: 1"])(
  "a file with %j is clean",
  async (more) => {
    expect(await lint(TEXT + more)).toEqual([]);
  },
);

test.each([
  ["axis3,", "axsi3,", ["arm_joints", 2], "axis3"],
  ["body: palm", "body: plam", ["tool", "body"], "palm"],
  ["motor8", "motor_8", ["gripper", "actuator"], "motor8"],
  ["finger_b]", "fingr_b]", ["gripper", "fingers", 1], "finger_b"],
  ["arm_joints", "arm_joint", ["arm_joint"], "arm_joints"],
  ["offset", "ofset", ["tool", "ofset"], "offset"],
  ["model:", "home: hom\nmodel:", ["home"], "home"],
  ["model:", "home: { axs1: 0 }\nmodel:", ["home", "axs1"], "axis1"],
])("%s written as %j gets a suggestion", async (right, wrong, path, suggestion) => {
  expect(await lint(TEXT.replace(right, wrong))).toMatchObject([{ severity: "error", path, suggestion }]);
});

test.each([
  ["model: heron.xml", "", [], /"model" is required/],
  ["heron.xml", "crane.xml", ["model"], /heron\/crane.xml does not exist/],
  ["model:", "format: 2\nlegs: 4\nmodel:", ["format"], /has format 2.*Update Benchwright/],
  ["open: 255", "open: 256", ["gripper", "open"], /outside the range of "motor8", 0 to 255/],
  ["open: 255", "open: .nan", ["gripper", "open"], /Expected a number/],
  ["open: 255", "open: 0", ["gripper", "closed"], /are the same/],
  ["axis3,", "axis2,", ["arm_joints", 2], /listed twice/],
  ["body: palm", "body: link3", ["tool"], /last link/],
  ["body: palm", "body: palm, site: tip", ["tool"], /either site or body/],
  ["model:", "home: [0, 0]\nmodel:", ["home"], /Expected 7 numbers/],
  ["model:", "home: { axis2: 90 }\nmodel:", ["home", "axis2"], /-2.9 to 2.9 radians/],
])("%s written as %j is refused", async (right, wrong, path, message) => {
  expect(await lint(TEXT.replace(right, wrong))).toMatchObject([{ path, message: expect.stringMatching(message) }]);
});

test("a world's error is placed on the word in the robot file", async () => {
  const texts = { ...HERON, [PATH]: TEXT.replace("axis2", "axsi2") };
  expect(await refusal(worldOf(texts, { robot: { name: "heron", file: PATH } }))).toMatchObject({
    code: "bad-robot-file",
    message: `${PATH}:2:21: Unknown joint "axsi2". Did you mean "axis2"?`,
    details: { file: PATH, line: 2, column: 21 },
  });
});
