import { Hand, LoaderCircle, MousePointer2, TriangleAlert, Video, X } from "lucide-react";
import type { ReactNode } from "react";
import { leaveReplay, type Replay, usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Badge } from "../ui/feedback.tsx";
import { Select } from "../ui/inputs.tsx";
import { shortName } from "../ui/MemberName.tsx";
import { pickBody } from "./pointer.ts";
import { useView } from "./view-store.ts";

function MemberPicker(): ReactNode {
  const info = usePlayer((state) => (state.replay ? undefined : state.showing?.info));
  if (!info || info.members.length < 2) return null;
  return (
    <Select
      aria-label="Member of the suite"
      value={info.scenario}
      onChange={(event) => usePlayer.setState({ scenario: Number(event.target.value), seek: undefined })}
    >
      {info.members.map((name, place) => (
        <option key={name} value={place}>
          {shortName(name, info.members)}
        </option>
      ))}
    </Select>
  );
}

/** More would cover the scene. */
const MOST_VARIABLES = 6;

function Variables(): ReactNode {
  const variables = usePlayer((state) => state.showing?.current.variables);
  const isShown = useView((state) => state.layers.spec);
  if (!variables?.length || !isShown) return null;
  return (
    <ul className="viewport-chip viewport-variables mono" aria-label="Variables">
      {variables.slice(0, MOST_VARIABLES).map(({ label, value }) => (
        <li key={label} className="truncate">
          <span className="muted">{label}</span> {value}
        </li>
      ))}
    </ul>
  );
}

function ReplayBadge({ replay: { isEdited, official } }: { replay: Replay }): ReactNode {
  if (isEdited) return <Badge tone="warn">Edited replay</Badge>;
  return <Badge tone={official ? "official" : "neutral"}>{official ? "Official" : "Practice"} replay</Badge>;
}

/** Says what is on screen: which member and task, whose episode, and which body is picked. */
export function Captions(): ReactNode {
  // A replay that is loading does not name the scene before it. One that failed is named, so that it can be left.
  const replay = usePlayer(({ showing, problem, replay }) => (showing && !problem ? showing.replay : replay));
  const isFilming = usePlayer((state) => state.film !== undefined);
  const loading = usePlayer((state) => state.loading && state.showing !== undefined);
  const touched = usePlayer((state) => state.showing?.current.touched);
  const bodies = usePlayer((state) => state.showing?.scene.bodies);
  const isOutdated = usePreview((state) => state.stale && state.benchmark !== undefined);
  const instruction = usePlayer((state) => state.showing?.current.instruction);
  const isDrawn = usePlayer((state) => !!state.showing?.current.variables.length);
  const picked = useView((state) => state.picked);
  return (
    <div className="stack viewport-captions">
      {isOutdated && (!replay || replay.isEdited) && (
        <div className="viewport-chip viewport-outdated" role="status">
          <TriangleAlert className="warn" /> Showing the last valid version.
        </div>
      )}
      <MemberPicker />
      {instruction && (replay ? isDrawn : !isOutdated) && (
        <p className="viewport-chip viewport-instruction" title={instruction}>
          <span>{instruction}</span>
        </p>
      )}
      <Variables />
      {replay && (
        <div className="viewport-chip viewport-replay">
          <div className="row">
            <ReplayBadge replay={replay} />
            <span className="truncate" title={replay.title}>
              {replay.title}
            </span>
          </div>
          <IconButton icon={X} label="Leave the replay" onClick={leaveReplay} />
        </div>
      )}
      {touched && (
        <div className="viewport-chip warn">
          <Hand />
          Touched by hand: not counted
        </div>
      )}
      {picked !== undefined && (
        <div className="viewport-chip">
          <MousePointer2 />
          <span className="mono truncate" title="The picked body">
            {bodies?.[picked]?.name || `unnamed body ${picked}`}
          </span>
          <IconButton icon={X} label="Drop the pick" onClick={() => pickBody(undefined)} />
        </div>
      )}
      {isFilming && (
        <div className="viewport-chip" role="status">
          <Video />
          Saving a video. Other episodes and edits wait for it.
        </div>
      )}
      {loading && (
        <div className="viewport-chip viewport-loading muted">
          <LoaderCircle />
          Loading
        </div>
      )}
    </div>
  );
}
