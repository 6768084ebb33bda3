import { BenchwrightError } from "../core/error.ts";

export async function readEnvArgs(_path: string, name: string): Promise<unknown> {
  throw new BenchwrightError("bad-env-config", `A browser cannot read the dataset ${name}. Choose a task and a robot.`);
}
