// A draw's primitives, from its OBJ, in a view that can be turned. It needs no WebGL.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../format";
import { drag, useCanvas, type Size } from "../../ui/canvas";
import { onKeys } from "../../ui/keys";
import { color } from "../../ui/theme";

type Vector = [number, number, number];

interface Model {
  vertices: Vector[];
  primitives: number[][];
}

const MOST_PRIMITIVES = 20_000;
const KEY_TURN = 0.2;
const FRONT = { yaw: 0, pitch: 0, zoom: 1 };
const SLANTED = { yaw: 0.6, pitch: 0.4, zoom: 1 };
const CUBE_CORNERS = Array.from({ length: 8 }, (_, bits): Vector => [
  bits & 1 ? 1 : -1,
  bits & 2 ? 1 : -1,
  bits & 4 ? 1 : -1,
]);

function parseObj(text: string): Model {
  const model: Model = { vertices: [], primitives: [] };
  for (const line of text.split("\n")) {
    const [kind = "", ...words] = line.split(" ");
    if (kind === "v") model.vertices.push([Number(words[0]), Number(words[1]), Number(words[2])]);
    else if (["p", "l", "f"].includes(kind)) model.primitives.push(words.map((word) => parseInt(word) - 1));
  }
  return model;
}

function bounds(vertices: Vector[]): { middle: number[]; radius: number } {
  const spans = [0, 1, 2].map((axis) =>
    vertices
      .map((vertex) => vertex[axis] ?? 0)
      .filter(Number.isFinite)
      .reduce(({ low, high }, value) => ({ low: Math.min(low, value), high: Math.max(high, value) }), {
        low: Infinity,
        high: -Infinity,
      }),
  );
  return {
    middle: spans.map(({ low, high }) => (low + high) / 2),
    radius: Math.hypot(...spans.map(({ low, high }) => high - low)) / 2 || 1,
  };
}

function brightness([a, b, c]: Vector[]): number {
  if (!a || !b || !c) return 1;
  const [u, v] = [b, c].map(([x, y, z]): Vector => [x - a[0], y - a[1], z - a[2]]) as [Vector, Vector];
  const facing = u[0] * v[1] - u[1] * v[0];
  return Math.abs(facing) / Math.hypot(u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], facing) || 0;
}

function trace(context: CanvasRenderingContext2D, corners: Vector[]): void {
  context.beginPath();
  for (const [x, y] of corners)
    if (corners.length === 1) context.rect(x - 1, y - 1, 2, 2);
    else context.lineTo(x, y);
  context.closePath();
}

function paint(
  context: CanvasRenderingContext2D,
  size: Size,
  model: Model,
  view: typeof FRONT,
  inClipSpace: boolean,
): void {
  const { middle, radius } = bounds(inClipSpace ? CUBE_CORNERS : model.vertices);
  const scale = (view.zoom * Math.min(size.width, size.height)) / 2 / radius;
  const [yawCos, yawSin] = [Math.cos(view.yaw), Math.sin(view.yaw)];
  const [pitchCos, pitchSin] = [Math.cos(view.pitch), Math.sin(view.pitch)];
  const project = (vertex: Vector): Vector => {
    const [x, y, depth] = vertex.map((value, axis) => (value - (middle[axis] ?? 0)) * scale) as Vector;
    // In clip space, z points away from the eye.
    const z = inClipSpace ? -depth : depth;
    const near = z * yawCos - x * yawSin;
    return [
      size.width / 2 + x * yawCos + z * yawSin,
      size.height / 2 - (y * pitchCos - near * pitchSin),
      y * pitchSin + near * pitchCos,
    ];
  };
  const points = model.vertices.map(project);
  const shapes = model.primitives.slice(0, MOST_PRIMITIVES).map((indices) => {
    const corners = indices.map((index): Vector => points[index] ?? [NaN, NaN, 0]);
    return { corners, near: corners.reduce((sum, corner) => sum + corner[2], 0) };
  });
  context.lineWidth = 0.5;
  context.lineJoin = "round";
  context.strokeStyle = color("text");
  for (const { corners } of shapes.sort((a, b) => a.near - b.near)) {
    trace(context, corners);
    context.fillStyle = `hsl(214 45% ${35 + 35 * brightness(corners)}%)`;
    context.fill();
    context.stroke();
  }
  context.strokeStyle = color("warning");
  context.lineWidth = 1;
  const box = inClipSpace ? CUBE_CORNERS.map(project) : [];
  box.forEach((corner, index) => {
    for (const bit of [1, 2, 4]) {
      trace(context, [corner, box[index | bit] ?? corner]);
      context.stroke();
    }
  });
}

export function ModelView({ obj, inClipSpace }: { obj: Blob; inClipSpace: boolean }): JSX.Element {
  const [model, setModel] = useState<Model>({ vertices: [], primitives: [] });
  const start = inClipSpace ? FRONT : SLANTED;
  const [view, setView] = useState(start);
  useEffect(() => void obj.text().then(parseObj).then(setModel), [obj]);
  useEffect(() => setView(start), [start]);
  const canvas = useCanvas((context, size) => paint(context, size, model, view, inClipSpace), [model, view]);
  const turn = (yaw: number, pitch: number): void =>
    setView({ ...view, yaw: view.yaw + yaw, pitch: view.pitch + pitch });
  const zoom = (factor: number): void => setView({ ...view, zoom: view.zoom * factor });
  const keys = {
    h: () => turn(-KEY_TURN, 0),
    l: () => turn(KEY_TURN, 0),
    k: () => turn(0, -KEY_TURN),
    j: () => turn(0, KEY_TURN),
    "+": () => zoom(1.25),
    "-": () => zoom(0.8),
    "0": () => setView(start),
  };
  return (
    <div class="model">
      <canvas
        ref={canvas}
        tabIndex={0}
        role="img"
        aria-label="The draw’s mesh"
        onKeyDown={onKeys(keys)}
        onPointerDown={(event) => drag(event, (x, y) => turn(x / 100, y / 100))}
        onWheel={(event) => (event.preventDefault(), zoom(event.deltaY < 0 ? 1.25 : 0.8))}
      />
      <p class="faint">
        Drag to turn. {inClipSpace && "The box is what the viewport shows. "}
        {model.primitives.length > MOST_PRIMITIVES && `Only the first ${count(MOST_PRIMITIVES)} primitives are drawn.`}
      </p>
    </div>
  );
}
