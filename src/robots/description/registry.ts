import { own } from "../../core/values.ts";
import { ARM_NAMES } from "./robosuite/arms.ts";

const ROBOT_FILES: Record<string, string> = {
  arm7: "@benchwright/robots/arm7/arm7.robot.yaml",
  arm6: "@benchwright/robots/arm6/arm6.robot.yaml",
  sawyer: "@benchwright/robots/sawyer/sawyer.robot.yaml",
  rover: "@benchwright/robots/rover/rover.robot.yaml",
};

/** Stands at a scene's mount where the spec names no robot. */
export const DEFAULT_ROBOT = "arm7";

/** The robots that a spec may name without bringing a file. */
export function robotNames(): string[] {
  return [...Object.keys(ROBOT_FILES), ...ARM_NAMES];
}

export function registeredRobotFile(name: string): string | undefined {
  return own(ROBOT_FILES, name);
}
