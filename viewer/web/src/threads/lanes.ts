// Draws the lanes of a window of time.
import { clamp } from "../format";
import type { Lanes } from "../profile/answers";
import type { Span } from "../profile/overview";
import { threadName } from "../profile/profile";
import { drawTimeAxis } from "../ui/canvas";
import { color } from "../ui/theme";

export const NAMES_WIDTH = 150;
export const AXIS_HEIGHT = 32;
export const LANE_HEIGHT = 26;
const BAR_HEIGHT = 14;
const COLOR_NAMES = ["running", "ready", "waiting", "resting", "unattributed", "text"];
const FIRST_LABEL = 2;
const LEAST_LABELLED = 60;

/** The items of a flat list, `size` numbers at a time. */
function each(list: number[], size: number, visit: (a: number, b: number, c: number, d: number) => void): void {
  for (let at = 0; at < list.length; at += size)
    visit(list[at] ?? 0, list[at + 1] ?? 0, list[at + 2] ?? 0, list[at + 3] ?? 0);
}

function middleOf(lane: number): number {
  return AXIS_HEIGHT + (lane + 0.5) * LANE_HEIGHT;
}

function colorOf({ labels }: Lanes, code: number): string {
  const kind = labels[code - FIRST_LABEL]?.kind;
  if (!kind) return code ? "ready" : "running";
  return kind === "unattributed" ? "unattributed" : ["sleep", "io", "socket"].includes(kind) ? "resting" : "waiting";
}

/** What the thread does at that time, and for how many seconds. */
export function activityAt(answer: Lanes, lane: number, time: number): [string, number] | undefined {
  let found: [string, number] | undefined;
  each(answer.lanes[lane]?.spans ?? [], 3, (start, end, code) => {
    const label = answer.labels[code - FIRST_LABEL];
    if (time >= start && time < end)
      found = [label ? `waits: ${label.name}` : code ? "is ready to run" : "runs", end - start];
  });
  return found;
}

type Scale = (time: number) => number;

function drawSpans(context: CanvasRenderingContext2D, answer: Lanes, xOf: Scale): void {
  const colors = new Map(COLOR_NAMES.map((name) => [name, color(name)]));
  answer.lanes.forEach(({ spans }, lane) => {
    const top = middleOf(lane) - BAR_HEIGHT / 2;
    each(spans, 3, (start, end, code) => {
      const [left, right] = [xOf(start), xOf(end)];
      context.fillStyle = colors.get(colorOf(answer, code)) ?? "";
      context.fillRect(left, top, right - left, BAR_HEIGHT);
      const label = right - left > LEAST_LABELLED && answer.labels[code - FIRST_LABEL]?.name;
      context.fillStyle = colors.get("text") ?? "";
      if (label) context.fillText(label.slice(0, (right - left - 6) / 6.5), left + 3, top + 11);
    });
  });
}

function drawWakes(context: CanvasRenderingContext2D, { wakes }: Lanes, xOf: Scale): void {
  context.strokeStyle = color("faint");
  context.beginPath();
  each(wakes, 4, (from, waker, to, waiter) => {
    const down = Math.sign(waiter - waker);
    const [x, y] = [xOf(to), middleOf(waiter) - (down * BAR_HEIGHT) / 2];
    context.moveTo(xOf(from), middleOf(waker));
    context.lineTo(x, y);
    context.moveTo(x - 3, y - 5 * down);
    context.lineTo(x, y);
    context.lineTo(x + 3, y - 5 * down);
  });
  context.stroke();
}

/** Along the lower edge of each bar, so that it hides no label. */
function drawPath(context: CanvasRenderingContext2D, { path }: Lanes, xOf: Scale): void {
  let before: number | undefined;
  context.fillStyle = color("path");
  each(path, 3, (start, end, lane) => {
    const y = lane < 0 ? undefined : middleOf(lane) + BAR_HEIGHT / 2;
    if (y) context.fillRect(xOf(start), y, Math.max(1, xOf(end) - xOf(start)), 3);
    if (y && before && xOf(end) - xOf(start) > 3)
      context.fillRect(xOf(start), Math.min(y, before), 1, Math.abs(y - before) + 3);
    before = y;
  });
}

function drawFrameEnds(context: CanvasRenderingContext2D, { frame_ends }: Lanes, xOf: Scale, height: number): void {
  const [line, faint] = [color("line"), color("faint")];
  let free = NAMES_WIDTH;
  each(frame_ends, 2, (time, frame) => {
    const [x, text] = [xOf(time), `frame ${frame}`];
    const width = context.measureText(text).width + 4;
    context.fillStyle = line;
    context.fillRect(x, AXIS_HEIGHT / 2, 1, height);
    context.fillStyle = faint;
    if (x - width < free) return;
    context.fillText(text, x - width, AXIS_HEIGHT - 4);
    free = x + 8;
  });
}

export function drawLanes(
  context: CanvasRenderingContext2D,
  answer: Lanes,
  [from, to]: Span,
  width: number,
  height: number,
): void {
  const xOf: Scale = (time) =>
    clamp(NAMES_WIDTH + ((time - from) / (to - from)) * (width - NAMES_WIDTH), NAMES_WIDTH - 1, width + 1);
  context.font = "11px system-ui";
  drawFrameEnds(context, answer, xOf, height);
  drawSpans(context, answer, xOf);
  drawWakes(context, answer, xOf);
  drawPath(context, answer, xOf);
  context.clearRect(0, 0, NAMES_WIDTH + 3, height);
  drawTimeAxis(context, [from, to], NAMES_WIDTH, width - NAMES_WIDTH, 0);
  context.fillStyle = color("text");
  answer.lanes.forEach((lane, index) => context.fillText(threadName(lane), 10, middleOf(index) + 4, NAMES_WIDTH - 14));
}
