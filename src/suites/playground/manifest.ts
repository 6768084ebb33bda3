import type { FieldSpec, Manifest } from "../../manifest/manifest.ts";
import { checkSpecManifest } from "../../spec/validate/spec-manifest.ts";
import { benchmarkName, SUITE, specOf, TASKS, type Task } from "./tasks.ts";

const CREDIT = {
  simulator: "MuJoCo",
  license: "Apache-2.0",
  citation:
    "Zakka et al., MuJoCo Playground: An open-source framework for GPU-accelerated robot learning and sim-to-real transfer, 2025",
};

export function taskManifest(task: Task): Manifest {
  const spec = specOf(task);
  const longest = spec.env_config_schema?.steps?.range[1] ?? Number(spec.max_steps);
  return { ...(checkSpecManifest(spec, { name: benchmarkName(task), longest }, () => {}) as Manifest), ...CREDIT };
}

function valuesOf(tasks: readonly Task[], key: keyof Task): string[] {
  return [...new Set(tasks.map((task) => task[key]))];
}

/** A menu of the `key`s that go with each value of `parent`. */
function menuOf(key: keyof Task, parent: keyof Task, desc: string): FieldSpec {
  const parents = valuesOf(TASKS, parent);
  const under = (value: string): Task[] => TASKS.filter((task) => task[parent] === value);
  const values = Object.fromEntries(parents.map((value) => [value, valuesOf(under(value), key)]));
  return { type: "enum", values, default: TASKS[0][key], when: { [parent]: parents }, desc };
}

/** It has each task's parameters, under the embodiments that have them, and each task's metrics. */
export function evaluatorManifest(): Manifest {
  const manifests = TASKS.map(taskManifest);
  const fields: Record<string, FieldSpec> = {
    embodiment: {
      type: "enum",
      values: valuesOf(TASKS, "embodiment"),
      default: TASKS[0].embodiment,
      desc: "The kind of robot",
    },
    robot: menuOf("robot", "embodiment", "The robot"),
    task: menuOf("task", "robot", "The task"),
  };
  for (const [key, field] of manifests.flatMap(({ env_config_schema }) => Object.entries(env_config_schema))) {
    const users = TASKS.filter((_, at) => Object.hasOwn(manifests[at].env_config_schema, key));
    fields[key] = { ...field, when: { embodiment: valuesOf(users, "embodiment") } };
  }
  const menu = Object.assign({}, ...manifests.map(({ metric_menu }) => metric_menu));
  // Their worsts differ, and an episode counts by its own task's manifest.
  for (const name of ["episode_reward", "episode_length"])
    menu[name] = { direction: menu[name].direction, desc: menu[name].desc };
  return { ...manifests[0], name: SUITE, env_config_schema: fields, metric_menu: menu };
}
