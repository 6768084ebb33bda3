import type { TaskName } from "../names.ts";
import type { MetaworldTask } from "../task.ts";
import { BUTTONS } from "./buttons.ts";
import { CARRYING } from "./carrying.ts";
import { COFFEE } from "./coffee.ts";
import { DOORS } from "./doors.ts";
import { HANDLES } from "./handles.ts";
import { PEGS } from "./pegs.ts";
import { PLATES } from "./plates.ts";
import { PUSHING } from "./pushing.ts";
import { REACHING } from "./reaching.ts";
import { SLIDERS } from "./sliders.ts";
import { TOOLS } from "./tools.ts";

export const TASKS: Readonly<Record<TaskName, MetaworldTask>> = {
  ...BUTTONS,
  ...CARRYING,
  ...COFFEE,
  ...DOORS,
  ...HANDLES,
  ...PEGS,
  ...PLATES,
  ...PUSHING,
  ...REACHING,
  ...SLIDERS,
  ...TOOLS,
};
