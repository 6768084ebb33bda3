import { expect, test } from "vitest";
import { MT10, MT50 } from "./names.ts";
import { taskIdOf } from "./task-id.ts";

test.each([
  ["MT10", MT10],
  ["MT50", MT50],
])("each task of %s has a place of its own", (suite, tasks) => {
  const places = tasks.map((task) => taskIdOf(suite, task).indexOf(1));
  expect(places.toSorted((a, b) => a - b)).toEqual([...tasks.keys()]);
});
