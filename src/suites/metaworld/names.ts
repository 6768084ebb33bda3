/** Every task with its instruction. Its full name ends in `-v3`. */
export const INSTRUCTIONS = {
  assembly: "Pick up the ring and drop it over the peg.",
  basketball: "Put the ball through the hoop.",
  "bin-picking": "Move the cube from one bin to the other.",
  "box-close": "Put the lid on the box.",
  "button-press": "Press the button from the front.",
  "button-press-topdown": "Press the button from above.",
  "button-press-topdown-wall": "Get past the wall and press the button from above.",
  "button-press-wall": "Get past the wall and press the button from the front.",
  "coffee-button": "Press the coffee machine's button.",
  "coffee-pull": "Pull the mug away from the coffee machine.",
  "coffee-push": "Push the mug under the coffee machine.",
  "dial-turn": "Turn the dial half way round.",
  disassemble: "Lift the ring off the peg.",
  "door-close": "Swing the door shut.",
  "door-lock": "Turn the door's lock down.",
  "door-open": "Pull the door open.",
  "door-unlock": "Turn the door's lock up.",
  "drawer-close": "Push the drawer shut.",
  "drawer-open": "Pull the drawer open.",
  "faucet-close": "Turn the faucet clockwise.",
  "faucet-open": "Turn the faucet anticlockwise.",
  hammer: "Drive the nail in with the hammer.",
  "hand-insert": "Bring the block down into the hole in the table.",
  "handle-press": "Press the handle down.",
  "handle-press-side": "Press the sideways handle down.",
  "handle-pull": "Pull the handle up.",
  "handle-pull-side": "Pull the sideways handle up.",
  "lever-pull": "Swing the lever up until it stands upright.",
  "peg-insert-side": "Insert the peg into the hole in the side of the box.",
  "peg-unplug-side": "Pull the plug out of the side of the box.",
  "pick-out-of-hole": "Lift the puck out of the hole and carry it to the goal.",
  "pick-place": "Pick up the puck and carry it to the goal.",
  "pick-place-wall": "Carry the puck over the wall to the goal.",
  "plate-slide": "Slide the plate into the cabinet.",
  "plate-slide-back": "Slide the plate out of the cabinet.",
  "plate-slide-back-side": "Slide the plate sideways out of the cabinet.",
  "plate-slide-side": "Slide the plate sideways into the cabinet.",
  push: "Push the puck to the goal.",
  "push-back": "Bring the puck back to the goal.",
  "push-wall": "Push the puck around the wall to the goal.",
  reach: "Bring the gripper to the goal.",
  "reach-wall": "Bring the gripper over the wall to the goal.",
  "shelf-place": "Put the block on the shelf.",
  soccer: "Push the ball into the goal.",
  "stick-pull": "Hook the stick through the flask's handle and pull the flask to the goal.",
  "stick-push": "Hold the stick and push the flask to the goal with it.",
  sweep: "Sweep the block off the side of the table.",
  "sweep-into": "Sweep the block into the hole.",
  "window-close": "Slide the window shut.",
  "window-open": "Slide the window open.",
};

export type TaskName = keyof typeof INSTRUCTIONS;

export const MT50 = Object.keys(INSTRUCTIONS) as readonly TaskName[];

export const MT10: readonly TaskName[] = [
  "reach",
  "push",
  "pick-place",
  "door-open",
  "drawer-open",
  "drawer-close",
  "button-press-topdown",
  "peg-insert-side",
  "window-open",
  "window-close",
];

export const SUITE = "metaworld";
export const ROBOT = "sawyer";
export const MAX_STEPS = 500;

export function versioned(task: TaskName): string {
  return `${task}-v3`;
}

export function benchmarkName(task: TaskName): string {
  return `${SUITE}/${versioned(task)}`;
}
