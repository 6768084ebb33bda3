import { usePlayer } from "../preview/player-store.ts";
import type { DriveAxis } from "../preview/simulation.ts";
import { bindings, pagesOf } from "./drive-bindings.ts";
import { useView } from "./view-store.ts";

const DEAD_ZONE = 0.15;
const BUTTONS = { nextAxes: 5, open: 6, close: 7, up: 12, down: 13, left: 14, right: 15 };

function currentAxes(): DriveAxis[] {
  return usePlayer.getState().showing?.info.axes ?? [];
}

function nextAxes(): void {
  const next = useView.getState().drivePage + 1;
  useView.setState({ drivePage: next < pagesOf(currentAxes()).length ? next : 0 });
}

/** In the standard layout: the left stick, the right stick, the cross, then the triggers. */
function readGamepad({ axes, buttons }: Gamepad): number[] {
  const pair = (raise: number, lower: number): number => (buttons[raise]?.value ?? 0) - (buttons[lower]?.value ?? 0);
  return [
    ...[1, 0, 3, 2].map((axis) => -(axes[axis] ?? 0)),
    pair(BUTTONS.up, BUTTONS.down),
    pair(BUTTONS.left, BUTTONS.right),
    pair(BUTTONS.close, BUTTONS.open),
  ].map((value) => (Math.abs(value) < DEAD_ZONE ? 0 : value));
}

/** Turns keys and a gamepad into the player's sticks, until the returned function is called. */
export function startDriving(): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const held = new Set<string>();
  let pad: number[] = [];
  let wasSwitching = false;

  function update(): void {
    const axes = currentAxes();
    const sticks = axes.map(() => 0);
    for (const { axis, keys, stick } of bindings(axes, useView.getState().drivePage)) {
      const [raise, lower] = [...keys].map((key) => Number(held.has(`Key${key}`)));
      sticks[axis] = raise - lower || (pad[stick] ?? 0);
    }
    if (String(sticks) !== String(usePlayer.getState().sticks)) usePlayer.setState({ sticks });
  }

  function press(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).closest("input:not([type=range]), select, textarea, .monaco-editor");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "KeyB") nextAxes();
    held.add(event.code);
    update();
  }

  function poll(): void {
    if (signal.aborted) return;
    const gamepad = navigator.getGamepads?.().find((each) => each?.connected);
    const isSwitching = gamepad?.buttons[BUTTONS.nextAxes]?.pressed === true;
    if (isSwitching && !wasSwitching) nextAxes();
    wasSwitching = isSwitching;
    pad = gamepad ? readGamepad(gamepad) : [];
    update();
    requestAnimationFrame(poll);
  }

  addEventListener("keydown", press, { signal });
  addEventListener("keyup", (event) => held.delete(event.code), { signal });
  addEventListener("blur", () => held.clear(), { signal });
  poll();
  return () => {
    listening.abort();
    usePlayer.setState({ sticks: undefined });
  };
}
