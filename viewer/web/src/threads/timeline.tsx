// The timeline. It draws the lanes that it has at once, and asks for those of the new window meanwhile.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { address } from "../api";
import { useAnswer } from "../asking";
import { clamp, ms } from "../format";
import type { Lanes } from "../profile/answers";
import { Legend } from "../profile/labels";
import type { Span } from "../profile/overview";
import { spanOf, threadName, useProfile } from "../profile/profile";
import { drag, useCanvas, useSize } from "../ui/canvas";
import { Toolbar } from "../ui/controls";
import { onKeys } from "../ui/keys";
import { Problem } from "../ui/states";
import { activityAt, AXIS_HEIGHT, drawLanes, LANE_HEIGHT, NAMES_WIDTH } from "./lanes";

const SHORTEST_S = 2e-5;
const KEY_ZOOM = 1.6;
const LEGEND = {
  running: "running",
  ready: "ready",
  waiting: "waiting",
  resting: "sleep, I/O",
  unattributed: "unattributed",
  path: "critical path",
};

/** It shows `span` whenever that changes. */
export function Timeline({ span }: { span?: Span }): JSX.Element {
  const { route, about, chosen } = useProfile();
  const [[from, to], setWindow] = useState<Span>([0, about.seconds]);
  const [pointed, setPointed] = useState<string>();
  const show = (start: number, length: number): void => {
    const kept = clamp(length, SHORTEST_S, about.seconds);
    const first = clamp(start, 0, about.seconds - kept);
    setWindow([first, first + kept]);
  };
  const showSpan = (): void => span && show(span[0], span[1] - span[0]);
  useLayoutEffect(showSpan, [span?.[0], span?.[1]]);

  const [columns, setColumns] = useState(0);
  const parameters = { ...spanOf(chosen), thread: chosen.thread, from: from.toFixed(7), to: to.toFixed(7), columns };
  const { answer, failure, waiting } = useAnswer<Lanes>(
    columns > 0 ? address(`${route}/timeline`, parameters) : undefined,
  );
  const canvas = useCanvas(
    (context, size) => answer && drawLanes(context, answer, [from, to], size.width, size.height),
    [answer, from, to],
  );
  const width = Math.max(1, useSize(canvas).width - NAMES_WIDTH);
  useLayoutEffect(() => setColumns(Math.floor(width / 2)), [width]);

  const length = to - from;
  const timeAt = (x: number): number => from + (Math.max(0, x - NAMES_WIDTH) / width) * length;
  const zoom = (factor: number, around = from + length / 2): void =>
    show(around - (around - from) * factor, length * factor);
  const onWheel = (event: WheelEvent): void => {
    if (event.offsetX < NAMES_WIDTH) return; // over the names, the wheel scrolls through the lanes
    event.preventDefault();
    zoom(2 ** (event.deltaY / 300), timeAt(event.offsetX));
  };
  const onPointerMove = (event: PointerEvent): void => {
    const index = Math.floor((event.offsetY - AXIS_HEIGHT) / LANE_HEIGHT);
    const [lane, activity] = [answer?.lanes[index], answer && activityAt(answer, index, timeAt(event.offsetX))];
    setPointed(lane && activity && `${threadName(lane)} ${activity[0]}, for about ${ms(1000 * activity[1])} ms`);
  };
  const keys = onKeys({
    "+": () => zoom(1 / KEY_ZOOM),
    "=": () => zoom(1 / KEY_ZOOM),
    "-": () => zoom(KEY_ZOOM),
    ArrowLeft: () => show(from - length / 5, length),
    ArrowRight: () => show(from + length / 5, length),
    Escape: showSpan,
  });
  return (
    <div class="timeline">
      <Toolbar>
        <button onClick={showSpan}>Zoom out</button>
        <Legend items={LEGEND} />
        {!!answer?.hidden_lanes && (
          <span class="warning">{answer.hidden_lanes} short-lived threads are not shown.</span>
        )}
      </Toolbar>
      {failure && !waiting && <Problem failure={failure} />}
      <div class="panel">
        <canvas
          ref={canvas}
          style={{ height: AXIS_HEIGHT + (answer?.lanes.length ?? 0) * LANE_HEIGHT }}
          role="application"
          aria-label="Timeline"
          aria-busy={waiting}
          tabIndex={0}
          onKeyDown={keys}
          onWheel={onWheel}
          onPointerDown={(event) => drag(event, (distance) => show(from - (distance / width) * length, length))}
          onPointerMove={onPointerMove}
          onPointerLeave={() => setPointed(undefined)}
        />
      </div>
      <p class="status-line" role="status">
        {pointed ?? `${ms(1000 * length)} ms from ${from.toFixed(4)} s. The wheel zooms, and dragging moves.`}
      </p>
    </div>
  );
}
