import { warnAt } from "../notes.ts";
import { childrenNamed, type XmlNode } from "../xml.ts";

/** Half the range of a locked joint, in radians or metres. The engine takes no range of zero width. */
const PLAY = 1e-6;

/** Gives a joint the range that URDF means by its `<limit>`, and warns where the file states none. */
export function repairLimits(joint: XmlNode): void {
  const { name, type } = joint.attributes;
  const limit = childrenNamed(joint, "limit")[0]?.attributes ?? {};
  const [lower, upper] = [Number(limit.lower ?? 0), Number(limit.upper ?? 0)];
  const warn = (message: string): void => warnAt(joint, "joint-limits", `The joint "${name}" ${message}`);

  if (type !== "revolute" && type !== "prismatic") return;

  if (lower === 0 && upper === 0) {
    // CAD exporters write this for a joint whose limits nobody filled in.
    warn(`has no range: lower and upper are both 0, so it moves without limit. Give it a range, or make it fixed.`);
  } else if (lower > upper) {
    warn(`has a lower limit above its upper one, so it moves without limit. Give it a range from low to high.`);
  } else if (lower === upper) {
    warn(`has equal limits, so it is locked at ${lower}. To let it move, give it a range.`);
    Object.assign(limit, { lower: `${lower - PLAY}`, upper: `${upper + PLAY}` });
    joint.isRevised = true;
  } else if (lower < upper && !("lower" in limit && "upper" in limit)) {
    // The one that is left out is 0, where the engine would drop both.
    Object.assign(limit, { lower: `${lower}`, upper: `${upper}` });
    joint.isRevised = true;
  }
}
