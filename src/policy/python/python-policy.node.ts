import { BenchwrightError, messageOf } from "../../document/error.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import type { PythonChoice } from "../policy-choice.ts";
import { PolicyFault } from "../policy-fault.ts";
import { type PythonProcess, startPython } from "./process.node.ts";

/** A first call may compile a model, and loading may read gigabytes. */
const LIMIT_SECONDS = { load: 1800, reset: 300, act: 300, close: 10 };

/** One policy object in one process. Each failure is a `PolicyFault`; after a hang or a death it is not `alive`. */
class PolicyProcess {
  alive = true;
  private readonly python: PythonProcess;
  private readonly name: string;
  private waiting: { resolve(value: unknown): void; reject(fault: PolicyFault): void } | undefined;

  constructor(name: string) {
    this.name = name;
    this.python = startPython({
      role: "policy",
      quiet: false,
      onReply: (reply) =>
        "error" in reply
          ? this.waiting?.reject(new PolicyFault({ code: "policy-error", message: reply.error.message }))
          : this.waiting?.resolve(reply.value),
      onExit: (why) => this.stop("policy-error", why),
    });
  }

  async call(method: keyof typeof LIMIT_SECONDS, ...args: unknown[]): Promise<unknown> {
    if (!this.alive) throw new PolicyFault({ code: "policy-error", message: `${this.name} stopped between calls.` });
    const seconds = LIMIT_SECONDS[method];
    const timer = setTimeout(() => this.stop("policy-timeout", `${method} took over ${seconds} s`), seconds * 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting = { resolve, reject };
        this.python.send({ id: 0, method, args });
      });
    } finally {
      clearTimeout(timer);
    }
  }

  stop(code: PolicyFault["code"] = "policy-error", why = "it was closed"): void {
    this.alive = false;
    this.python.kill();
    this.waiting?.reject(new PolicyFault({ code, message: `${this.name} stopped: ${why}.` }));
  }
}

async function load({ file, className, settings = {} }: PythonChoice, spaces: PolicySpaces): Promise<PolicyProcess> {
  const child = new PolicyProcess(className);
  const terms = spaces.observationSpaces.map(({ name, shape, dtype }) => ({ name, shape, dtype }));
  const { shape, dtype, low, high, discrete = false } = spaces.actionSpace;
  try {
    await child.call("load", file, className, settings, terms, { shape, dtype, low, high, discrete });
    return child;
  } catch (error) {
    child.stop();
    throw new BenchwrightError("bad-policy", `${file}: ${messageOf(error)}`);
  }
}

/** A process that hangs or dies costs its episode, and the next one gets a new process. */
export async function pythonPolicy(choice: PythonChoice, spaces: PolicySpaces): Promise<LoadedPolicy> {
  let child = await load(choice, spaces);
  return {
    async reset({ episode, instruction }) {
      if (!child.alive) child = await load(choice, spaces);
      await child.call("reset", episode, instruction);
    },
    async act(observation, { step }) {
      const reply = (await child.call("act", observation, step)) as { actions: Float64Array[] } | { refusal: string };
      if ("refusal" in reply) throw new PolicyFault({ code: "bad-action", message: reply.refusal });
      return reply.actions;
    },
    async close() {
      // The episodes are over, so a failure to tidy up changes no result.
      await child.call("close").catch(() => undefined);
      child.stop();
    },
  };
}
