import { expect, onTestFinished, test } from "vitest";
import { createPhysics } from "../load-physics.ts";
import { mjcf, sourceOf } from "../testing/scenes.ts";
import { warnAt } from "./notes.ts";
import { readModel } from "./read-model.ts";
import { descendants } from "./xml.ts";

test("what is noted on an element of a nested model reaches the scene, also from the cache", async () => {
  const files = sourceOf({
    "scene.xml": mjcf('<attach model="m" prefix="m/"/>', '<asset><model name="m" file="m.xml"/></asset>'),
    "m.xml": mjcf('\n<body name="b"><geom size="1"/></body>'),
  });
  const model = await readModel(files, "scene.xml");
  const plain = await createPhysics(model);
  onTestFinished(() => plain.close());
  const [body] = descendants(model, true).filter(({ name }) => name === "body");
  warnAt(body, "odd", "It is odd.");
  body.isRevised = true;
  const noted = await createPhysics(model);
  onTestFinished(() => noted.close());

  expect(plain.notes).toEqual({ warnings: [], isRevised: false });
  expect(noted.notes).toMatchObject({
    warnings: [{ code: "odd", place: { file: "m.xml", line: 2, column: 1 } }],
    isRevised: true,
  });
});
