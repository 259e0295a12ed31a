// A bar for each draw, as high as its GPU time.
import type { JSX } from "preact";
import type { Asked } from "../asking";
import { clamp, ms } from "../format";
import { drag, useCanvas } from "../ui/canvas";
import { color } from "../ui/theme";
import type { Leaf, Times } from "./answers";
import { select, useCapture } from "./capture";
import { Link } from "./links";

interface Props {
  leaves: Leaf[];
  costs: ReadonlyMap<number, number>;
  times: Asked<Times>;
}

function Total({ times: { answer, failure, waiting } }: Pick<Props, "times">): JSX.Element {
  if (failure && !waiting) return <Link to={{ tab: "Time" }}>No GPU times</Link>;
  if (!answer || waiting) return <span class="faint">Timing the draws…</span>;
  const { gpu_ms: now, before_ms: before, differs } = answer.total;
  return (
    <Link to={{ tab: "Time" }} title={answer.method_description}>
      GPU {!answer.steady && "about "}
      {ms(now)} ms
      {before !== undefined && <span class="faint">{differs ? `was ${ms(before)} ms` : "no clear change"}</span>}
    </Link>
  );
}

export function Scrubber({ leaves, costs, times }: Props): JSX.Element {
  const { call } = useCapture();
  const current = leaves.findLastIndex((leaf) => leaf.call <= (call ?? Infinity));
  const canvas = useCanvas(
    (context, { width, height }) => {
      const step = width / leaves.length;
      const most = leaves.reduce((most, leaf) => Math.max(most, costs.get(leaf.call) ?? 0), 0) || 1;
      const inks = { draw: color("gpu_ms"), other: color("faint") };
      leaves.forEach((leaf, index) => {
        const top = Math.max(2, ((height - 2) * (costs.get(leaf.call) ?? 0)) / most);
        context.fillStyle = leaf.draw === undefined ? inks.other : inks.draw;
        context.fillRect(index * step, height - top, step > 4 ? step - 1 : Math.max(1, step), top);
      });
    },
    [leaves, costs],
  );
  const leafAt = ({ clientX }: MouseEvent): Leaf | undefined => {
    const { left = 0, width = 1 } = canvas.current?.getBoundingClientRect() ?? {};
    return leaves[clamp(Math.floor(((clientX - left) / width) * leaves.length), 0, leaves.length - 1)];
  };
  const describe = (leaf?: Leaf): string =>
    leaf ? `${leaf.draw === undefined ? "" : `draw ${leaf.draw}, `}${leaf.name}, ${ms(costs.get(leaf.call))} ms` : "";
  return (
    <div class="scrubber">
      <div class="bars">
        {call !== undefined && current >= 0 && (
          <i style={{ left: `${(100 * current) / leaves.length}%`, width: `${100 / leaves.length}%` }} />
        )}
        <canvas
          ref={canvas}
          role="slider"
          tabIndex={0}
          aria-label="Draws by GPU time"
          aria-valuemin={0}
          aria-valuemax={leaves.length - 1}
          aria-valuenow={current}
          aria-valuetext={describe(leaves[current])}
          onPointerMove={(event) => (event.currentTarget.title = describe(leafAt(event)))}
          onPointerDown={(event) => {
            select(leafAt(event)?.call);
            drag(event, (_x, _y, moved) => select(leafAt(moved)?.call, true));
          }}
        />
      </div>
      <Total times={times} />
    </div>
  );
}
