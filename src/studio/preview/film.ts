import { BenchwrightError } from "../../core/error.ts";
import { isAtEnd, type Showing, usePlayer } from "./player-store.ts";

function arriveAt(step: number): Promise<Showing> {
  return new Promise((resolve, reject) => {
    const unsubscribe = usePlayer.subscribe(({ film, showing, problem }) => {
      if (film?.step !== undefined && showing && problem === undefined) return;
      unsubscribe();
      if (showing && problem === undefined) resolve(showing);
      else reject(new BenchwrightError("no-video", "The video was not saved, because the simulation stopped."));
    });
    usePlayer.setState({ film: { step } });
  });
}

/** Puts each frame of the episode on screen in turn, at the chosen speed. Whatever is asked for meanwhile comes after. */
export async function* filmFrames(framesASecond: number): AsyncGenerator<Showing> {
  const { speed } = usePlayer.getState();
  usePlayer.setState({ playing: false, seek: undefined });
  try {
    for (let frame = 1, step = 0; ; frame++) {
      const showing = await arriveAt(step);
      yield showing;
      if (isAtEnd(showing.current)) return;
      step = Math.round((frame * speed) / framesASecond / showing.info.controlPeriod);
    }
  } finally {
    usePlayer.setState({ film: undefined });
  }
}
