// What one submitter might do to an evaluator that others share.
import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { usage } from "../../src/ipc/usage.node.ts";
import { SLIDER_SPEC } from "../../src/runs/testing/slider.ts";
import { encodeFiles, FILES, script, task } from "./evaluator.ts";

/** A `StepMany` of 65 kB that holds so many bytes of empty calls. */
export const emptyCalls = (bytes = 64 * 1024 * 1024) => gzipSync(Buffer.alloc(bytes, Buffer.of(0x0a, 0)));

/** One call in the Connect protocol, with a body that no client would make. */
export async function post(url: string, token: string, method: string, body, headers: Record<string, string>) {
  const reply = await fetch(`${url}/ale.v1.Evaluator/${method}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/proto", ...headers },
    body,
  });
  return reply.ok ? { code: "ok", message: "" } : ((await reply.json()) as { code: string; message: string });
}

const own = (spec: string, scene: string) =>
  task({ benchmarkFiles: { entry: "slider.yaml", files: encodeFiles({ "slider.yaml": spec, "slider.xml": scene }) } });

/** A batch whose practice episode takes many minutes, and is never far enough behind for the watchdog. */
export const ENDLESS_BATCH = {
  subject: own(SLIDER_SPEC.replace("max_steps: 20", "max_steps: 1000000"), FILES["slider.xml"]),
  policy: script("export function act() { for (let i = 0; i < 200000; i++); return [0]; }"),
};

/** A task whose scene is of 1 kB and has so many height fields of 4096². Three take 1.1 GB. */
export function hillyTask(fields: number) {
  const field = (_, index) => `<hfield name="h${index}" nrow="4096" ncol="4096" size="1 1 1 1"/>`;
  const assets = `<asset>${Array.from({ length: fields }, field).join("")}</asset>`;
  return own(SLIDER_SPEC, FILES["slider.xml"].replace("<worldbody", `${assets}<worldbody`));
}

export function childrenOf(parent: number, name = "") {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).trim().split("\n");
  const rows = lines.filter((line) => line.includes(name)).map((line) => line.trim().split(/\s+/).map(Number));
  return rows.filter(([, ppid]) => ppid === parent).map(([pid]) => pid);
}

/** Resolves once a process has computed for so long. */
export async function hasComputed(pid: number, seconds: number) {
  while (usage.cpuSeconds(pid) < seconds) await new Promise((resolve) => setTimeout(resolve, 50));
}
