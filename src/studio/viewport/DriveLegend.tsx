import { type ReactNode, useEffect } from "react";
import { usePlayer } from "../preview/player-store.ts";
import { startDriving } from "./drive.ts";
import { bindings, hasMoreAxes } from "./drive-bindings.ts";
import { useView } from "./view-store.ts";

/** Listens to the keys and the gamepad for as long as it is shown. */
export function DriveLegend(): ReactNode {
  const axes = usePlayer((state) => state.showing?.info.axes) ?? [];
  const sticks = usePlayer((state) => state.sticks);
  const drivePage = useView((state) => state.drivePage);
  useEffect(startDriving, []);
  return (
    <ul className="viewport-chip viewport-keys" aria-label="Driving keys">
      {bindings(axes, drivePage).map(({ axis, keys }) => (
        <li key={axis}>
          <kbd data-held={(sticks?.[axis] ?? 0) > 0}>{keys[0]}</kbd>
          <kbd data-held={(sticks?.[axis] ?? 0) < 0}>{keys[1]}</kbd>
          {axes[axis].label}
        </li>
      ))}
      {hasMoreAxes(axes) && (
        <li>
          <kbd>B</kbd>more
        </li>
      )}
      {axes.length === 0 && <li>This scene has no actuator to drive.</li>}
    </ul>
  );
}
