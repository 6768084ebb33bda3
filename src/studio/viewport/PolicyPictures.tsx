import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import type { CameraView } from "../../env/env.ts";
import type { Painting } from "../preview/paint.ts";
import { usePlayer } from "../preview/player-store.ts";
import { useView } from "./view-store.ts";
import "./policy-pictures.css";

const FLIPPED = "Its array has the bottom row first, as in the original suite. It is shown the right way up.";

function Figure({ view, painting }: { view: CameraView; painting?: Painting }): ReactNode {
  const { term, kind, width, height, isBottomUp } = view;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (painting) canvas.current?.getContext("2d")?.putImageData(new ImageData(painting.pixels, width, height), 0, 0);
  }, [painting, width, height]);
  return (
    <figure>
      <figcaption>
        <span className="mono">{term}</span>{" "}
        <span className="muted">
          {width}×{height} {kind}
        </span>
      </figcaption>
      <canvas ref={canvas} role="img" aria-label={`Picture of ${term}`} width={width} height={height} />
      <ul className="muted">
        {isBottomUp && <li title={FLIPPED}>Shown upright; the array is bottom-up</li>}
        {painting?.legend.map(({ color, label }) => (
          <li key={`${color} ${label}`}>
            <i style={{ background: `rgb(${color})` }} />
            {label}
          </li>
        ))}
      </ul>
    </figure>
  );
}

/** The pictures of the observation. They are drawn only while this is mounted. */
export function PolicyPictures(): ReactNode {
  const info = usePlayer((state) => state.showing?.info);
  const pictures = usePlayer((state) => state.pictures);
  const isFilming = useView((state) => state.filming !== undefined);
  useEffect(() => {
    usePlayer.setState({ wantsPictures: !isFilming });
    return () => usePlayer.setState({ wantsPictures: false });
  }, [isFilming]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
    <section className="policy-pictures" aria-label="What the policy sees" tabIndex={0} data-step={pictures?.of.step}>
      <header>
        <b>Policy sees</b> <span className="muted">{pictures ? `step ${pictures.of.step}` : "drawing…"}</span>
      </header>
      {info?.views.map((view, place) => (
        <Figure key={`${info.sceneKey} ${view.term}`} view={view} painting={pictures?.paintings[place]} />
      ))}
    </section>
  );
}
