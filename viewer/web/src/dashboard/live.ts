// Follows a running program.
import { useRef, useState } from "preact/hooks";
import type { Frame, Live } from "../answers";
import { asFailure, get, post, toTexts, type Answer, type Failure, type Parameters } from "../api";
import { useRepeat } from "../asking";

/** The server computes its percentiles from the same number of frames. */
const KEPT_FRAMES = 600;
const REST_MS = 500;

export interface Following {
  /** Its `frames` are all the kept frames, and not only the new ones. */
  live?: Live;
  failure?: Failure;
  order: (action: string, parameters?: Parameters) => Promise<Answer<Live>>;
}

export function useLive(pid: number): Following {
  const [state, setState] = useState<Omit<Following, "order">>({});
  const kept = useRef<{ frames: Frame[]; orders: number }>({ frames: [], orders: 0 }).current;

  const take = (live: Live): void => {
    // After an exec the process counts from 0 again.
    if (live.renderer && live.frame + KEPT_FRAMES < (kept.frames.at(-1)?.frame ?? 0)) kept.frames = [];
    if (live.frames.length) kept.frames = kept.frames.concat(live.frames).slice(-KEPT_FRAMES);
    setState({ live: { ...live, frames: kept.frames } });
  };
  const poll = async (): Promise<void> => {
    if (document.hidden) return;
    const ordersBefore = kept.orders;
    try {
      const live = await get<Live>(`programs/${pid}/frames`, { since: (kept.frames.at(-1)?.frame ?? -1) + 1 });
      if (kept.orders === ordersBefore) take(live);
    } catch (cause) {
      setState(({ live }) => ({ live, failure: asFailure(cause) }));
    }
  };
  const order = async (action: string, parameters: Parameters = {}): Promise<Answer<Live>> => {
    const live = await post<Live>(`programs/${pid}/${action}`, toTexts(parameters));
    kept.orders++;
    take(live);
    return live;
  };
  useRepeat(poll, REST_MS);
  return { ...state, order };
}
