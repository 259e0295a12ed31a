// A flame graph, with callers above what they call.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { useCanvas } from "../ui/canvas";
import { Field, Toolbar } from "../ui/controls";
import { onKeys } from "../ui/keys";
import { color } from "../ui/theme";
import { Legend } from "./labels";

const ROW = 18;
const MOST_ROWS = 600;
const CHARACTER_WIDTH = 6.7;

interface Row {
  name: string;
  depth: number;
}

interface Box<T> {
  row: T;
  /** These two are fractions of the whole width. */
  left: number;
  width: number;
  parent?: Box<T>;
}

interface Props<T> {
  /** Depth first. */
  rows: T[];
  sizeOf: (row: T) => number;
  colorOf: (row: T) => string;
  describe: (row: T) => string;
  legend: Record<string, string>;
  onSelect?: (row: T) => void;
}

function layOut<T extends Row>(rows: T[], sizeOf: (row: T) => number): Box<T>[] {
  const whole = rows.reduce((sum, row) => sum + (row.depth ? 0 : sizeOf(row)), 0) || 1;
  const open: Box<T>[] = [];
  return rows.map((row) => {
    const [parent, before] = [open[row.depth - 1], open[row.depth]];
    const left = before ? before.left + before.width : (parent?.left ?? 0);
    const box = { row, left, width: sizeOf(row) / whole, parent };
    open.length = row.depth;
    open.push(box);
    return box;
  });
}

export function Flame<T extends Row>({ rows, sizeOf, colorOf, describe, legend, onSelect }: Props<T>): JSX.Element {
  const boxes = useMemo(
    () => layOut(rows, sizeOf).filter(({ row, width }) => width > 0 && row.depth < MOST_ROWS),
    [rows],
  );
  const [state, setState] = useState<{ zoomed?: Box<T>; current?: Box<T>; pointed?: Box<T>; of?: Box<T>[] }>({});
  const [search, setSearch] = useState("");
  const { zoomed, current, pointed } = state.of === boxes ? state : {};
  const update = (changes: typeof state): void => setState({ zoomed, current, pointed, ...changes, of: boxes });
  const [left, whole] = [zoomed?.left ?? 0, zoomed?.width ?? 1];
  const matches = (row: T): boolean => row.name.toLowerCase().includes(search.trim().toLowerCase());

  const canvas = useCanvas(
    (context, size) => {
      const [text, faint] = [color("text"), color("panel")];
      context.font = `11px ${color("mono")}`;
      for (const box of boxes) {
        const x = Math.max(0, ((box.left - left) / whole) * size.width);
        const width = Math.min(size.width, ((box.left + box.width - left) / whole) * size.width) - x;
        if (width < 0.5) continue;
        const y = box.row.depth * ROW;
        context.fillStyle = matches(box.row) ? colorOf(box.row) : faint;
        context.fillRect(x, y, Math.max(0.5, width - 1), ROW - 1);
        context.fillStyle = context.strokeStyle = text;
        if (box === current) context.strokeRect(x + 0.5, y + 0.5, width - 2, ROW - 2);
        const room = Math.floor((width - 7) / CHARACTER_WIDTH);
        const { name } = box.row;
        if (room >= 3) context.fillText(name.length > room ? `${name.slice(0, room - 1)}…` : name, x + 3, y + 13);
      }
    },
    [boxes, zoomed, current, search],
  );

  const boxAt = (event: MouseEvent): Box<T> | undefined => {
    const place = left + (event.offsetX / (event.currentTarget as HTMLElement).clientWidth) * whole;
    const depth = Math.floor(event.offsetY / ROW);
    return boxes.find((box) => box.row.depth === depth && place >= box.left && place < box.left + box.width);
  };
  const select = (box: Box<T> | undefined): void => {
    if (!box) return;
    update({ current: box, pointed: undefined });
    onSelect?.(box.row);
  };
  const sibling = (step: number) => (): void => {
    const level = boxes.filter(({ row }) => row.depth === (current?.row.depth ?? 0));
    select(level[current ? level.indexOf(current) + step : 0]);
  };
  const keys = onKeys({
    ArrowUp: () => select(current?.parent),
    ArrowDown: () => select(boxes.find(({ parent }) => parent === current)),
    ArrowLeft: sibling(-1),
    ArrowRight: sibling(1),
    Enter: () => update({ zoomed: current }),
    Escape: () => update({ zoomed: undefined }),
  });
  const shown = pointed ?? current;
  const depth = boxes.reduce((deepest, { row }) => Math.max(deepest, row.depth), 0);
  return (
    <>
      <Toolbar>
        <Field label="Find a function" size={16} value={search} onChange={setSearch} />
        <button disabled={!zoomed} onClick={() => update({ zoomed: undefined })}>
          Zoom out
        </button>
        <Legend items={legend} />
        {depth === MOST_ROWS - 1 && <span class="warning">Deeper calls are in the tree.</span>}
      </Toolbar>
      <div class="panel">
        <canvas
          ref={canvas}
          class="flame"
          style={{ height: (depth + 1) * ROW }}
          role="application"
          aria-label="Flame graph"
          tabIndex={0}
          onKeyDown={keys}
          onPointerMove={(event) => update({ pointed: boxAt(event) })}
          onPointerLeave={() => update({ pointed: undefined })}
          onClick={(event) => event.detail < 2 && select(boxAt(event))}
          onDblClick={() => update({ zoomed: current })}
        />
      </div>
      <p class="status-line" role="status">
        {shown ? describe(shown.row) : "Point at a function. A double click zooms in."}
      </p>
    </>
  );
}
