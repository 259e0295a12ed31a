// The frame graph, and under it the CPU load. Dragging chooses a span, and a click a frame.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clamp, ms } from "../format";
import type { Route } from "../route";
import { drag, drawTimeAxis, useCanvas } from "../ui/canvas";
import { color } from "../ui/theme";
import type { Overview } from "./answers";
import { useProfile } from "./profile";

const FRAMES_HEIGHT = 52;
const LOAD_HEIGHT = 40;
const AXIS_HEIGHT = 16;
const LEAST_DRAG = 3;

export type Span = [number, number];

function startOf(frame: Overview["frames"][number]): number {
  return frame.end_s - frame.frame_ms / 1000;
}

/** The span is a little too wide if it starts or ends at a frame that the overview has left out. */
function selectedSpan({ frames, seconds }: Overview, chosen: Route): Span | undefined {
  const [first, last] = (chosen.time ?? chosen.frame ?? "").split("-").map((text) => parseFloat(text));
  if (chosen.time) return [first || 0, last || seconds];
  if (first === undefined || Number.isNaN(first)) return undefined;
  const from = frames.filter(({ frame }) => frame <= first).at(-1) ?? frames[0];
  const to = frames.find(({ frame }) => frame >= (last ?? first)) ?? frames.at(-1);
  return from && to && [startOf(from), to.end_s];
}

function drawFrames(context: CanvasRenderingContext2D, { frames }: Overview, scale: number): void {
  // The first frame holds the program's start, and would flatten all others.
  const tallest = Math.max(
    ...frames.filter(({ frame }) => frame > 0 || frames.length === 1).map(({ frame_ms }) => frame_ms),
  );
  context.fillStyle = color("frame_ms");
  for (const frame of frames) {
    const height = Math.max(1, Math.min(1, frame.frame_ms / tallest) * (FRAMES_HEIGHT - 15));
    const width = (frame.frame_ms / 1000) * scale;
    const barWidth = width > 4 ? width - 1 : Math.max(1.5, width);
    context.fillRect(startOf(frame) * scale, FRAMES_HEIGHT - height, barWidth, height);
  }
  context.fillStyle = color("faint");
  context.fillText(`Frames, up to ${ms(tallest)} ms`, 10, 11);
}

function drawLoad(context: CanvasRenderingContext2D, { load, cores }: Overview, width: number, bottom: number): void {
  const top = Math.min(cores, Math.max(1, Math.ceil(Math.max(...load) - 0.2)));
  context.fillStyle = color("cpu_ms");
  context.beginPath();
  load.forEach((used, column) => {
    const height = Math.min(1, used / top) * (LOAD_HEIGHT - 18);
    context.rect((column * width) / load.length, bottom - height, width / load.length, height);
  });
  context.fill();
  context.fillStyle = color("faint");
  context.fillText(`CPU, up to ${top} of ${cores} cores`, 10, bottom - LOAD_HEIGHT + 14);
}

export function OverviewGraph({ overview }: { overview: Overview }): JSX.Element {
  const { chosen, choose } = useProfile();
  const [dragged, setDragged] = useState<Span>();
  const span = dragged ?? selectedSpan(overview, chosen);
  const bottom = (overview.frames.length ? FRAMES_HEIGHT : 0) + LOAD_HEIGHT;
  const canvas = useCanvas(
    (context, { width }) => {
      const scale = width / overview.seconds;
      context.font = "11px system-ui";
      context.fillStyle = color("selected");
      if (span) context.fillRect(span[0] * scale, 0, Math.max(2, (span[1] - span[0]) * scale), bottom + AXIS_HEIGHT);
      if (overview.frames.length) drawFrames(context, overview, scale);
      drawLoad(context, overview, width, bottom);
      drawTimeAxis(context, [0, overview.seconds], 0, width, bottom);
    },
    [overview, span?.[0], span?.[1]],
  );
  const onPointerDown = (start: PointerEvent): void => {
    const element = start.currentTarget as HTMLElement;
    const secondsAt = (x: number): number => clamp(x / element.clientWidth, 0, 1) * overview.seconds;
    const from = secondsAt(start.offsetX);
    let latest: Span | undefined;
    const finish = (): void => {
      const frame = overview.frames.find(({ end_s }) => end_s >= from)?.frame;
      choose({ time: latest?.map((seconds) => seconds.toFixed(4)).join("-"), frame: latest ? undefined : frame });
      setDragged(undefined);
    };
    drag(start, (distance) => {
      const to = secondsAt(start.offsetX + distance);
      latest = Math.abs(distance) < LEAST_DRAG ? undefined : [Math.min(from, to), Math.max(from, to)];
      setDragged(latest);
    });
    element.addEventListener("pointerup", finish, { once: true });
  };
  return (
    <canvas
      ref={canvas}
      class="overview"
      style={{ height: bottom + AXIS_HEIGHT }}
      role="img"
      aria-label="Overview"
      onPointerDown={onPointerDown}
    />
  );
}
