import type { Path, Report } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import type { Physics } from "../../physics/physics.ts";

const SINGULAR = { bodies: "body", joints: "joint", sites: "site", actuators: "actuator", keyframes: "keyframe" };

/** Looks a robot file's names up in one scene. A failed look-up is reported, and gives −1. */
export class Binder {
  failed = false;

  constructor(
    readonly physics: Physics,
    private readonly prefix: string,
    private readonly report: Report,
  ) {}

  refuse(path: Path, message: string, at?: "key", code = "bad-value"): void {
    this.failed = true;
    this.report({ severity: "error", code, message, path, at });
  }

  lookUp(kind: keyof typeof SINGULAR, name: string): number {
    return this.physics.index[kind].findIndex((entry) => entry.name === this.prefix + name);
  }

  id(kind: keyof typeof SINGULAR, name: string, path: Path, at?: "key"): number {
    const id = this.lookUp(kind, name);
    if (id >= 0) return id;
    const known = this.physics.index[kind]
      .filter((entry) => entry.name.startsWith(this.prefix))
      .map((entry) => entry.name.slice(this.prefix.length))
      .filter((candidate) => candidate !== "");
    this.failed = true;
    this.report({ severity: "error", code: "unknown-name", path, at, ...unknownWord(SINGULAR[kind], name, known) });
    return -1;
  }

  ids(kind: "bodies" | "joints", names: string[], path: Path): number[] {
    return names.map((name, position) => {
      const entry = [...path, position];
      if (names.indexOf(name) < position) this.refuse(entry, `"${name}" is listed twice.`);
      return kind === "joints" ? this.scalarJoint(name, entry) : this.id(kind, name, entry);
    });
  }

  /** An actuator without a name goes by its joint's. */
  actuator(name: string, path: Path): number {
    const joint = this.lookUp("actuators", name) < 0 ? this.lookUp("joints", name) : -1;
    const unnamed = this.physics.index.actuators.findIndex((entry) => entry.name === "" && entry.joint === joint);
    return unnamed >= 0 ? unnamed : this.id("actuators", name, path);
  }

  scalarJoint(name: string, path: Path, at?: "key"): number {
    const id = this.id("joints", name, path, at);
    const type = this.physics.index.joints[id]?.type;
    if (type === "free" || type === "ball")
      this.refuse(path, `"${name}" is a ${type} joint, not a hinge or slide.`, at);
    return id;
  }
}
