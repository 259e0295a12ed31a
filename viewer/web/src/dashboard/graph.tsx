// Each frame's time, its parts and its GPU time, with the budget and the marks.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Frame, Mark, Measure } from "../answers";
import { ms } from "../format";
import { useSize } from "../ui/canvas";
import { color, useTheme } from "../ui/theme";

export const MEASURES: [Measure, string][] = [
  ["frame_ms", "Frame"],
  ["cpu_ms", "CPU"],
  ["wait_ms", "Wait"],
  ["idle_ms", "Idle"],
  ["gpu_ms", "GPU"],
];
const LEGEND_HEIGHT = 26;
const MARK_ROWS = 3;

interface Props {
  frames: Frame[];
  marks: Mark[];
  budgetMs: number;
}

function dashedLine(
  context: CanvasRenderingContext2D,
  ink: string,
  from: [number, number],
  to: [number, number],
): void {
  context.strokeStyle = context.fillStyle = color(ink);
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(...to);
  context.stroke();
}

function annotate(plot: uPlot, { frames, marks, budgetMs }: Props): void {
  const { ctx: context, bbox: box } = plot;
  const unit = devicePixelRatio;
  const xOf = (frame: number): number => Math.round(plot.valToPos(frame, "x", true));
  context.save();
  context.fillStyle = color("hover");
  for (const { frame, slowed } of frames)
    if (slowed) context.fillRect(xOf(frame - 0.5), box.top, xOf(frame + 0.5) - xOf(frame - 0.5), box.height);
  context.font = `${11 * unit}px system-ui`;
  context.textAlign = "left";
  context.textBaseline = "bottom";
  context.lineWidth = unit;
  context.setLineDash([4 * unit, 3 * unit]);
  const y = plot.valToPos(budgetMs, "y", true);
  dashedLine(context, "bad", [box.left, y], [box.left + box.width, y]);
  context.fillText(`budget ${budgetMs} ms`, box.left + 4 * unit, y - 2 * unit);
  marks.forEach(({ frame, text }, index) => {
    const x = xOf(frame);
    if (x < box.left || x > box.left + box.width) return;
    dashedLine(context, "text", [x, box.top], [x, box.top + box.height]);
    const width = context.measureText(text).width + 4 * unit;
    const left = x + width > box.left + box.width ? x - width : x + 4 * unit;
    context.fillText(text, left, box.top + (1 + (index % MARK_ROWS)) * 13 * unit);
  });
  context.restore();
}

// One hitch must not flatten the rest, so the scale ends a little above the 99th percentile.
function scaleTop({ frames, budgetMs }: Props): number {
  const times = frames.map((frame) => frame.frame_ms ?? 0).sort((a, b) => b - a);
  return 1.3 * Math.max(budgetMs, times[Math.floor(times.length / 100)] ?? 0);
}

function optionsFor(latest: () => Props): uPlot.Options {
  const line = { stroke: color("line"), width: 1 };
  const axis = { stroke: color("faint"), font: "11px system-ui", grid: line, ticks: { show: false } };
  return {
    width: 0,
    height: 0,
    scales: { x: { time: false }, y: { range: () => [0, scaleTop(latest())] } },
    cursor: { y: false, drag: { x: false } },
    axes: [
      { ...axis, size: 22, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10000, 100000] },
      { ...axis, size: 54, values: (_, ticks) => ticks.map((tick) => `${tick} ms`) },
    ],
    series: [
      { label: "Number" },
      ...MEASURES.map(([key, label]) => ({
        label,
        stroke: color(key),
        width: key === "frame_ms" ? 2.5 : 1,
        points: { show: false },
        value: (_: uPlot, value: number | null, __: number, index: number | null) => {
          const note = key === "gpu_ms" && index !== null ? latest().frames[index]?.gpu_note : undefined;
          return note?.name === "upper-bound" ? `≤ ${ms(value)}` : ms(value);
        },
      })),
    ],
    hooks: { draw: [(plot) => annotate(plot, latest())] },
  };
}

export function Graph(props: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef(props);
  latest.current = props;
  const size = useSize(host);
  const theme = useTheme();
  useLayoutEffect(() => {
    plot.current = new uPlot(
      optionsFor(() => latest.current),
      [[], ...MEASURES.map(() => [])],
      host.current ?? undefined,
    );
    return () => plot.current?.destroy();
  }, [theme]);
  useLayoutEffect(() => plot.current?.setSize({ ...size, height: size.height - LEGEND_HEIGHT }), [size, theme]);
  useLayoutEffect(() => {
    const columns = MEASURES.map(([key]) => props.frames.map((frame) => frame[key]));
    plot.current?.setData([props.frames.map(({ frame }) => frame), ...columns]);
  }, [props.frames, props.marks.length, props.budgetMs, theme]);
  return <div class="graph" ref={host} role="img" aria-label="Frame, CPU and GPU time of the latest frames" />;
}
