import { expect, test } from "vitest";
import { folderSource } from "../../files/folder-source.node.ts";
import { worldOf } from "../testing/worlds.ts";

test.each(["right", "left"])("the %s Shadow Hand curls all its fingers under joint_targets", async (side) => {
  const files = folderSource("../shared/robots/shadow-hand");
  const { physics, control } = await worldOf({}, { files, scene: `${side}_hand.xml` });
  const { space, hold } = control({ type: "joint_targets" });
  const labels = space.labels ?? [];
  expect(labels).toHaveLength(20);

  hold(
    labels.map((label) => (/FJ0$/.test(label) ? 2.4 : /THJ1$/.test(label) ? 1 : 0)),
    100,
  );
  const angle = (name: string) =>
    physics.data.qpos[physics.index.joints.filter((joint) => joint.name.endsWith(name))[0].qposAddress];
  for (const finger of ["FF", "MF", "RF", "LF"])
    expect(angle(`${finger}J1`) + angle(`${finger}J2`)).toBeCloseTo(2.4, 1);
  expect(angle("THJ1")).toBeCloseTo(1, 1);
});
