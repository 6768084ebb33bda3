import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../e2e/support/cli.ts";
import { barePython, fullPython } from "../../e2e/support/python.ts";
import { allocate, DTYPE_NAMES } from "../core/array.ts";
import { connectPython } from "./python-child.node.ts";
import { Remote } from "./remote.node.ts";

const MIRROR = `from ale_gym.adapter import EnvAdapter

class Mirror(EnvAdapter):
    observation_space = {name: {"shape": [2, 1, 3], "dtype": name} for name in ${JSON.stringify(DTYPE_NAMES)}}
    def reset(self, seed, options):
        return options
    def run_batch_eval(self, folder): pass
    step = episode_success = metrics = run_batch_eval

class Policy:
    def act(self, observation):
        image = observation["image"]
        kind = str(getattr(image, "dtype", type(image[0][0][0])))
        return [int(image[1][0][2]), len(image), len(image[0][0]), int(kind == "KIND")]
`;

function start(python, role, kind = "") {
  vi.stubEnv("BENCHWRIGHT_PYTHON", python);
  const remote = new Remote(connectPython(role, false), 200);
  onTestFinished(() => remote.close());
  return { remote, file: join(scratchFolder({ "mirror.py": MIRROR.replace("KIND", kind) }), "mirror.py") };
}

test("an array of each dtype reaches NumPy and returns as it was", async () => {
  const { remote, file } = start(fullPython(), "adapter");
  const arrays = DTYPE_NAMES.map((dtype) => {
    const data = allocate(dtype, 6);
    data.set([0, 1, 200, -3, 0.1, 2 ** 40].map((value) => (dtype === "int64" ? Math.trunc(value) : value)));
    return [dtype, { dtype, shape: [2, 1, 3], data: dtype === "bool" ? data.map((value) => value % 2) : data }];
  });
  await remote.call("load", file, "Mirror");
  await remote.call("construct", {});
  const { observation } = await remote.call("reset", 0n, Object.fromEntries(arrays));
  expect(observation).toStrictEqual(Object.fromEntries(arrays));
});

test.each([
  ["uint8", fullPython],
  ["<class 'int'>", barePython],
])("a policy gets an image of %s with its shape", async (kind, python) => {
  const { remote, file } = start(python(), "policy", kind);
  const bounds = { low: Array(4).fill(-Infinity), high: Array(4).fill(Infinity) };
  await remote.call("load", file, "Policy", {}, { dtype: "float64", shape: [4], ...bounds });
  await remote.call("reset", 0, "");
  const image = { dtype: "uint8", shape: [2, 1, 3], data: Uint8Array.of(0, 1, 2, 253, 254, 255) };
  expect((await remote.call("act", [["image", image]], 0, "")).data).toStrictEqual(Float64Array.of(255, 2, 3, 1));
});
