// Follows each Dockerfile of `init evaluator` without a Docker engine. A scratch folder stands for the image's root, and
// this machine's Node and Python for the base images. Namespaces and changing user need root.
import { chmodSync, cpSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readDockerfile } from "../src/cli/lint-folder/dockerfile.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";
import { barePython, execute, fullPython } from "./support/python.ts";

const IMAGE_PATH = /^\/(opt|evaluator|data|submission|usr\/local)\b/;

const roots: string[] = [];
afterAll(() => execute("rm", ["-rf", ...roots]));

function emptyImage() {
  const root = scratchFolder();
  roots.push(root);
  chmodSync(root, 0o755);
  return { root, workdir: root, user: "", env: {}, entrypoint: [] as string[] };
}

/** The first stage is the same in every kind, so it is built once, as Docker's cache would have it. */
let firstStage: { steps: string; root: string } | undefined;

/** With hard links, as images share their layers. */
async function shareFromFirstStage(path: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  await execute("cp", ["--archive", "--link", firstStage.root + path, to]);
}

async function buildStage(steps: ReturnType<typeof readDockerfile>, context: string) {
  const image = emptyImage();
  const inImage = (word: string) => (IMAGE_PATH.test(word) ? image.root + word : word);
  for (const { keyword, words } of steps) {
    const mapped = words.map((word) => inImage(word));
    if (keyword === "FROM" && words[0].startsWith("node:")) {
      if (firstStage) await shareFromFirstStage("/usr/local/bin/node", inImage("/usr/local/bin/node"));
      else cpSync(process.execPath, inImage("/usr/local/bin/node"));
    } else if (keyword === "FROM") {
      cpSync(dirname(dirname(barePython())), inImage("/usr/local"), { recursive: true, verbatimSymlinks: true });
    } else if (keyword === "COPY") {
      const to = resolve(image.workdir, mapped.at(-1));
      if (words[0] === "--from=benchwright") await shareFromFirstStage(words[1], to);
      else cpSync(join(context, words[0]), to, { recursive: true });
    } else if (keyword === "WORKDIR") {
      image.workdir = mapped[0];
      mkdirSync(image.workdir, { recursive: true });
    } else if (keyword === "RUN") {
      const pip = { PIP_NO_INDEX: "1", PIP_TARGET: inImage("/usr/local/lib/python3.8/site-packages") };
      const env = { ...pip, npm_config_prefer_offline: "true", PATH: `${dirname(fullPython())}:${process.env.PATH}` };
      await execute(mapped[0], mapped.slice(1), { cwd: image.workdir, env });
    } else if (keyword === "ENV") image.env[words[0].split("=")[0]] = inImage(words[0].split("=")[1]);
    else if (keyword === "USER") image.user = words[0];
    else if (keyword === "ENTRYPOINT") image.entrypoint = mapped;
    else expect(["VOLUME", "EXPOSE"]).toContain(keyword);
  }
  return image;
}

async function build(context: string) {
  const instructions = readDockerfile(readFileSync(join(context, "Dockerfile"), "utf8"));
  const split = instructions.findLastIndex(({ keyword }) => keyword === "FROM");
  const first = instructions.slice(0, split);
  firstStage ??= { steps: JSON.stringify(first), root: (await buildStage(first, context)).root };
  expect(JSON.stringify(first)).toBe(firstStage.steps);
  return buildStage(instructions.slice(split), context);
}

/** Starts the entrypoint, which is its arguments, and submits to it. It prints the receipt last. */
const CONTAINER = `set -e
mkfifo "$BENCHWRIGHT_HOME/ready"
"$@" > "$BENCHWRIGHT_HOME/ready" &
trap "kill $!" EXIT
read -r ready < "$BENCHWRIGHT_HOME/ready"
id -u
ip -brief link | cut -d ' ' -f 1
node "$2" submit task.yaml --policy "$POLICY" --receipt "$BENCHWRIGHT_HOME/receipt.json" >&2
cat "$BENCHWRIGHT_HOME/receipt.json"`;

test.each([
  ["python", "policy.py:Policy"],
  ["typescript", "example-submission"],
  ["declarative", "policy.ts"],
])("the %s evaluator gives a score as a plain user, with only loopback", async (kind, policy) => {
  const context = scratchFolder();
  await benchwright(["init", "evaluator", context, "--kind", kind]);
  const { root, workdir, user, env, entrypoint } = await build(context);
  const [uid, gid] = user.split(":");
  const isolated = ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const unprivileged = ["setpriv", "--reuid", uid, "--regid", gid, "--clear-groups"];
  const { stdout } = await execute(
    "unshare",
    [...isolated, ...unprivileged, "sh", "-c", CONTAINER, "sh", ...entrypoint],
    {
      cwd: workdir,
      env: {
        ...env,
        PATH: `${root}/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`,
        POLICY: policy,
        BENCHWRIGHT_TOKEN: "token-of-this-container",
        BENCHWRIGHT_HARNESS_TOKEN: "token-of-this-container",
      },
    },
  );
  const [id, ...links] = stdout.slice(0, stdout.indexOf("{")).trim().split("\n");
  expect([id, links]).toEqual(["10001", ["lo"]]);
  expect(JSON.parse(stdout.slice(stdout.indexOf("{")))).toMatchObject({ score: 1, n_episodes: 20 });
});

test("the Python evaluator lints clean, and a project that ignores dist/ still commits all of it", async () => {
  const cwd = scratchFolder({ ".gitignore": "dist/\n" });
  await benchwright(["init", "evaluator"], { cwd });
  const { stdout } = await benchwright(["lint", "."], { cwd, env: { BENCHWRIGHT_PYTHON: barePython() } });
  expect(stdout).toMatch(/adapter.py: valid adapter\n[\s\S]*0 errors and 0 warnings in 4 files/);
  await execute("git", ["init"], { cwd });
  expect((await execute("git", ["status", "--ignored", "--short"], { cwd })).stdout).not.toContain("!!");
});
