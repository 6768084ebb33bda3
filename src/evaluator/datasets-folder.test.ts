import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadHdf5 } from "../files/hdf5.node.ts";
import { envMetaOf } from "../suites/robosuite/env-meta.ts";
import { summaryOf } from "../suites/robosuite/names.ts";
import { withServedDataset } from "./datasets-folder.ts";

const root = mkdtempSync(join(tmpdir(), "benchwright-"));
const folder = join(root, "datasets");
const outside = join(root, "datasets-private/door.hdf5");
const { File } = await loadHdf5();

function write(path, fill) {
  mkdirSync(join(path, ".."), { recursive: true });
  const file = new File(path, "w");
  fill(file);
  file.close();
}
for (const path of [join(folder, "ph/door.hdf5"), outside])
  write(path, (file) =>
    file
      .create_group("data")
      .create_attribute("env_args", JSON.stringify(envMetaOf("robosuite/Door", { robot: "IIWA" }, []))),
  );
write(join(folder, "external.hdf5"), (file) => file.create_external_link(outside, "/data", "data"));
write(join(folder, "soft.hdf5"), (file) => {
  file.create_external_link(outside, "/data", "other");
  file.create_soft_link("/other", "data");
});
write(join(folder, "empty.hdf5"), () => {});
writeFileSync(join(folder, "text.hdf5"), "text");
symlinkSync(outside, join(folder, "out.hdf5"));
symlinkSync(join(outside, ".."), join(folder, "out"));
symlinkSync("ph/door.hdf5", join(folder, "in.hdf5"));
symlinkSync(folder, join(root, "back"));

const robosuite = (task?) => ({ bundle: { provider: "robosuite" }, summary: summaryOf(task) });
const select = (dataset_path, more = {}, benchmark = robosuite()) =>
  withServedDataset(folder, benchmark, { dataset_path, ...more });

test.each(["ph/door.hdf5", join(folder, "ph/door.hdf5"), "in.hdf5"])(
  "%s gives way to its task and robot",
  async (path) => {
    expect(await select(path, { max_steps: 5 })).toEqual({ task: "Door", robot: "IIWA", max_steps: 5 });
  },
);

test.each([
  outside,
  "../datasets-private/door.hdf5",
  "out.hdf5",
  "out/door.hdf5",
  "../back/in.hdf5",
  "absent.hdf5",
  "a\0b",
])("%j gets the one answer for what is outside or absent", async (path) => {
  await expect(select(path)).rejects.toMatchObject({
    code: "bad-path",
    message: `${JSON.stringify(path)} must be a file inside the evaluator's folder of datasets.`,
  });
});

test.each(["external.hdf5", "soft.hdf5", "empty.hdf5", "text.hdf5"])("%s is no dataset", async (path) => {
  await expect(select(path)).rejects.toThrow(new RegExp(`^${path} is not a robomimic dataset: [^/]*$`));
});

test("it takes no path without a folder, and leaves another evaluator's key alone", async () => {
  const envConfig = { dataset_path: outside };
  await expect(withServedDataset(undefined, robosuite(), envConfig)).rejects.toThrow("without --datasets");
  expect(await withServedDataset(undefined, { summary: { name: "robosuite" } }, envConfig)).toBe(envConfig);
});

test("a task or a robot beside it must be the same", async () => {
  expect(await select("in.hdf5", { robot: "IIWA" }, robosuite("Door"))).toEqual({ robot: "IIWA" });
  await expect(select("in.hdf5", { robot: "Panda" })).rejects.toThrow('selects "IIWA", but "Panda" is chosen too');
  await expect(select("in.hdf5", { task: "Lift" })).rejects.toThrow('selects "Door"');
  await expect(select("in.hdf5", {}, robosuite("Lift"))).rejects.toThrow('selects "robosuite/Door"');
});
