// The open capture and the selection in it, which all panes share.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { EditResult } from "../answers";
import { address, type Parameters } from "../api";
import { useAnswer, type Asked } from "../asking";
import { change } from "../route";
import type { Call, Edit, Info } from "./answers";

export interface Capture {
  route: string;
  info: Info;
  frame: number;
  /** Without one, the end of the frame is shown. */
  call?: number;
  /** That call, once it is known. */
  selected?: Call;
  place: Parameters;
  edits: Edit[];
  /** Goes up whenever the edits change. */
  version: number;
  setEdits: (edits: Edit[]) => Promise<EditResult>;
}

export const CaptureContext = createContext<Capture | undefined>(undefined);

/** Whether the picture is on its way. The replay answers one question at a time, so the others let it go first. */
export const PictureFirst = createContext(false);

export function useCapture(): Capture {
  const capture = useContext(CaptureContext);
  if (!capture) throw new Error("no capture is open");
  return capture;
}

/** Asks nothing without parameters. */
export function useQuestion<T>(name: string, parameters: Parameters | undefined, cancels = false): Asked<T> {
  const { route, version } = useCapture();
  const holds = useContext(PictureFirst) && !cancels;
  return useAnswer(parameters && address(`${route}/${name}`, parameters), { version, cancels, holds });
}

/** The changes to the URL that select a call. */
export function atCall(call: number | undefined): Parameters {
  return { call, draw: undefined };
}

export function select(call: number | undefined, replace = false): void {
  change(atCall(call), replace);
}

/** Selects the first of the sorted `calls` after `from`, or the last one before it. */
export function selectNeighbour(calls: number[], from: number | undefined, step: 1 | -1, event: KeyboardEvent): void {
  const to = step > 0 ? calls.find((call) => call > (from ?? -1)) : calls.findLast((call) => call < (from ?? Infinity));
  if (to !== undefined) select(to, event.repeat);
}
