import { expect, test } from "vitest";
import { withCamera } from "./camera-edit.ts";

const SHOT = { camera: { pos: [1, -2, 0.5], look_at: [0, 0, 0], fovy: 45 }, size: { width: 256, height: 128 } };
const CAMERA = "view: { pos: [1, -2, 0.5], look_at: [0, 0, 0], fovy: 45 }";
const TERM = "{ type: camera, name: view_image, camera: view, width: 256, height: 128 }";

test.each([
  ["the default observation", "max_steps: 5 # few", `max_steps: 5 # few\ncameras:\n  ${CAMERA}\n`],
  [
    "blocks and comments",
    "cameras:\n    a:\n        fovy: 3 # narrow\n\n# Seen\nobservation:\n- type: qpos # all\n\n# Long\nmax_steps: 5\n",
    `cameras:\n    a:\n        fovy: 3 # narrow\n    ${CAMERA}\n\n# Seen\nobservation:\n- type: qpos # all\n- ${TERM}\n\n# Long\nmax_steps: 5\n`,
  ],
  [
    "a block of text at the end, and Windows line ends",
    "observation:\r\n  - { type: qpos }\r\ninstruction: |\r\n  Go.\r\n",
    `observation:\r\n  - { type: qpos }\r\n  - ${TERM}\r\ninstruction: |\r\n  Go.\r\ncameras:\r\n  ${CAMERA}\r\n`,
  ],
  [
    "brackets",
    "cameras: {}\nobservation: [{type: qpos},]\n",
    `cameras: {${CAMERA}}\nobservation: [{type: qpos}, ${TERM},]\n`,
  ],
])("adds to YAML with %s, and moves nothing else", (_, before, after) => {
  expect(withCamera(before, "a.yaml", SHOT, []).text).toBe(after);
});

test.each([0, 2, "\t"])("keeps JSON with the indent %j as JSON", (indent) => {
  const spec = { observation: [{ type: "qpos" }], max_steps: 5 };
  expect(JSON.parse(withCamera(JSON.stringify(spec, null, indent), "a.json", SHOT, []).text)).toEqual({
    max_steps: 5,
    observation: [{ type: "qpos" }, { type: "camera", name: "view_image", camera: "view", ...SHOT.size }],
    cameras: { view: SHOT.camera },
  });
});

test("takes a name that no camera and no term has, and adds a view only once", () => {
  const spec = "cameras: {view_2: {}}\nobservation: [{type: qpos, name: view_3_image}]";
  const { text, ...names } = withCamera(spec, "a.yaml", SHOT, ["view"]);
  expect(names).toEqual({ name: "view_4", term: "view_4_image" });
  expect(withCamera(text, "a.yaml", SHOT, ["view"])).toEqual({ text, name: "view_4" });
});

test("gives the words to write where its edit would change something else", () => {
  expect(() => withCamera("cameras: &none {}\nmetrics: *none\n", "a.yaml", SHOT, [])).toThrow(CAMERA);
});
