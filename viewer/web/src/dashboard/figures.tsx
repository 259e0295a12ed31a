// The numbers under the graph.
import type { JSX } from "preact";
import type { Live, Mark } from "../answers";
import { count, counted, ms, percent, size } from "../format";
import { useCanvas } from "../ui/canvas";
import { color } from "../ui/theme";
import { MEASURES } from "./graph";

export function Percentiles({ live, fps }: { live: Live; fps: number }): JSX.Element {
  const { times, marks, gpu_upper_bounds: bounds } = live;
  const whyUnknown = times.gpu_ms ? undefined : live.frames.at(-1)?.gpu_note?.text;
  return (
    <section>
      <table aria-label="Percentiles">
        <tr>
          <th>ms</th>
          {["Median", "95%", "99%", "Worst"].map((name) => (
            <th key={name} class="number">
              {name}
            </th>
          ))}
        </tr>
        {MEASURES.map(([key, label]) => (
          <tr key={key}>
            <td style={{ color: `var(--${key})` }}>{label}</td>
            {(["median", "p95", "p99", "worst"] as const).map((rank) => (
              <td key={rank} class="number">
                {ms(times[key]?.[rank])}
              </td>
            ))}
          </tr>
        ))}
      </table>
      {times.frame_ms && (
        <p class="faint">
          {fps > 0 && `${fps.toFixed(1)} fps now. `}
          The table has {counted(times.frame_ms.frames, "frame")}
          {marks.length > 0 && " since the last change"}.
          {bounds > 0 && ` In ${counted(bounds, "frame")}, the GPU time is only an upper bound.`}
          {whyUnknown && ` The GPU time is unknown: ${whyUnknown}.`}
          {live.flips_pages &&
            live.overrides.includes("no-vsync") &&
            " no-vsync has no effect, since the program flips pages itself."}
        </p>
      )}
    </section>
  );
}

export function Histogram({ histogram, budgetMs }: Pick<Live, "histogram"> & { budgetMs: number }): JSX.Element {
  const { counts = [], bin_ms: binMs = 0 } = histogram ?? {};
  const canvas = useCanvas(
    (context, { width, height }) => {
      const step = width / counts.length;
      const most = Math.max(...counts);
      const [within, over] = [color("accent"), color("bad")];
      counts.forEach((frames, bin) => {
        const top = frames && Math.max(2, (height * frames) / most);
        context.fillStyle = (bin + 0.5) * binMs > budgetMs ? over : within;
        context.fillRect(bin * step, height - top, step - 1, top);
      });
    },
    [histogram, budgetMs],
  );
  return (
    <section class="histogram">
      <canvas ref={canvas} role="img" aria-label="Histogram of the frame time" />
      <p class="faint">
        <span>0</span> <span>frames by frame time</span> <span>{ms(binMs * (counts.length - 1))}+ ms</span>
      </p>
    </section>
  );
}

export function Counters({ live }: { live: Live }): JSX.Element {
  const latest = live.frames.findLast((frame) => !frame.slowed);
  const rows: [string, number | undefined, (value: number) => string][] = [
    ["Draws", latest?.draws, count],
    ["Primitives", latest?.primitives, count],
    ["State changes", latest?.state_changes, count],
    ["Uploads", latest?.upload_bytes, size],
    ["Resident memory", live.resident_bytes, size],
  ];
  return (
    <section>
      <table aria-label="Counters">
        {rows.map(([name, value, show]) => (
          <tr key={name}>
            <td class="faint">{name}</td>
            <td class="number">{value === undefined ? "–" : show(value)}</td>
          </tr>
        ))}
      </table>
    </section>
  );
}

function describeChange({ before_ms: before, after_ms: after }: Mark): string {
  if (before === null || after === null) return "too few frames to compare";
  return `${ms(before)} → ${ms(after)} ms (${after > before ? "+" : ""}${percent((100 * (after - before)) / before)})`;
}

export function Changes({ marks }: Pick<Live, "marks">): JSX.Element | null {
  if (marks.length === 0) return null;
  return (
    <section aria-label="Changes">
      <h3 title="Median frame times before and after. Frame times drift, so only Diagnose can tell a saving from noise.">
        Effect of each change (approximate)
      </h3>
      {[...marks].reverse().map((mark) => (
        <p key={`${mark.frame} ${mark.text}`}>
          {mark.text}: <span class="faint">{describeChange(mark)}</span>
        </p>
      ))}
    </section>
  );
}
