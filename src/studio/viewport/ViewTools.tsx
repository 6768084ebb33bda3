import { Camera, CircleStop, Focus, Hand, Layers, ScanEye, Video } from "lucide-react";
import { type ReactNode, useId, useMemo } from "react";
import { useCommands } from "../commands/commands.ts";
import { usePlayer } from "../preview/player-store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Checkbox, Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { addCameraFromView } from "./camera-from-view.ts";
import { savePicture, toggleVideo } from "./capture.ts";
import { LAYERS, viewerCommands } from "./commands.ts";
import { resetView } from "./connect-view.ts";
import type { SceneView } from "./scene/scene-view.ts";
import { toggleLayer, useView, type Viewpoint } from "./view-store.ts";

function ViewpointPicker(): ReactNode {
  const scene = usePlayer((state) => state.showing?.scene);
  const traveller = usePlayer((state) => state.showing?.info.traveller);
  const { viewpoint, picked } = useView();
  const followable = new Set([traveller, picked, viewpoint.kind === "follow" ? viewpoint.body : undefined]);
  const choices: [Viewpoint, string][] = [[{ kind: "orbit" }, "Orbit"]];
  for (const body of followable)
    if (body !== undefined)
      choices.push([{ kind: "follow", body }, `Follow ${scene?.bodies[body]?.name || `body ${body}`}`]);
  for (const [camera, { name }] of scene?.cameras.entries() ?? [])
    choices.push([{ kind: "model", camera }, `Camera ${name || camera}`]);
  return (
    <Select
      aria-label="Viewpoint"
      value={JSON.stringify(viewpoint)}
      onChange={(event) => useView.setState({ viewpoint: JSON.parse(event.target.value) })}
    >
      {choices.map(([choice, title]) => (
        <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
          {title}
        </option>
      ))}
    </Select>
  );
}

function LayerMenu(): ReactNode {
  const id = useId();
  const { layers, groups } = useView();
  return (
    <>
      <IconButton icon={Layers} label="Layers" popoverTarget={id} />
      <div id={id} popover="auto" className="viewport-menu">
        {LAYERS.map(({ layer, title, shortcut }) => (
          <div key={layer} className="row">
            <Checkbox label={title} checked={layers[layer]} onChange={() => toggleLayer(layer)} />
            <kbd>{shortcut}</kbd>
          </div>
        ))}
        <div className="row viewport-groups">
          <span className="muted">Groups</span>
          {[...groups.keys()].map((group) => (
            <button
              key={group}
              type="button"
              className="button quiet"
              aria-label={`Group ${group}`}
              aria-pressed={groups[group]}
              onClick={() => useView.setState({ groups: groups.with(group, !groups[group]) })}
            >
              {group}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}

export function ViewTools({ viewer }: { viewer: SceneView }): ReactNode {
  const { pullTool, filming } = useView();
  useCommands(useMemo(() => viewerCommands(viewer), [viewer]));
  return (
    <div className="viewport-chip viewport-tools">
      <ViewpointPicker />
      <IconButton icon={Focus} label="Reset the view" onClick={() => resetView(viewer)} />
      <IconButton
        icon={Hand}
        label="Pull bodies by dragging"
        pressed={pullTool}
        onClick={() => useView.setState({ pullTool: !pullTool })}
      />
      <LayerMenu />
      <IconButton
        icon={ScanEye}
        label="Add a camera from this view"
        // A view that follows a body has moved by the second click of a double click.
        onClick={({ detail }) => detail < 2 && attempt(() => addCameraFromView(viewer))}
      />
      <IconButton icon={Camera} label="Save a picture" onClick={() => attempt(() => savePicture(viewer))} />
      <IconButton
        icon={filming ? CircleStop : Video}
        label={filming ? "End the video here" : "Save a video"}
        onClick={() => attempt(() => toggleVideo(viewer))}
      />
    </div>
  );
}
