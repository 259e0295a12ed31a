// Two runs: frame times, functions and the critical path.
import type { JSX } from "preact";
import { ms } from "../format";
import { Flame } from "../profile/flame";
import { FunctionName, Legend } from "../profile/labels";
import { useCanvas } from "../ui/canvas";
import { Table } from "../ui/table";
import { color } from "../ui/theme";
import { FIGURES, SIDES, type Change, type Runs } from "./answers";

const COLORS = { before: "frame_ms", after: "cpu_ms" };
const LEGEND = { slower: "slower", faster: "faster", well: "unchanged (a width is the sum of both runs)" };
const FULL_COLOR_AT = 0.5;

function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${ms(Math.abs(value))}`;
}

function Interval(time: { ms: number; low_ms: number; high_ms: number | null }): JSX.Element {
  const interval = `(${ms(time.low_ms)} ${time.high_ms === null ? "or more" : `to ${ms(time.high_ms)}`})`;
  return (
    <>
      {ms(time.ms)} <span class="faint">{interval}</span>
    </>
  );
}

function Distributions({ frames }: Required<Pick<Runs, "frames">>): JSX.Element {
  const bins = frames.before.histogram.length;
  const canvas = useCanvas(
    (context, { width, height }) => {
      const tallest = Math.max(...SIDES.map((side) => Math.max(...frames[side].histogram) / frames[side].frames));
      context.globalAlpha = 0.6;
      for (const side of SIDES) {
        context.fillStyle = color(COLORS[side]);
        const scale = height / frames[side].frames / tallest;
        frames[side].histogram.forEach((count, bin) =>
          context.fillRect((bin * width) / bins, height, width / bins - 1, -Math.ceil(count * scale)),
        );
      }
    },
    [frames],
  );
  return (
    <>
      <h3>Frame times in ms, with 95% intervals</h3>
      <div class="histogram">
        <canvas ref={canvas} role="img" aria-label="Frame times" />
        <p class="faint">
          <span>0</span>
          <Legend items={{ [COLORS.before]: "before", [COLORS.after]: "after" }} />
          <span>{ms(frames.bin_ms * bins)} or more</span>
        </p>
      </div>
      <Table
        label="Frame figures"
        rows={[...FIGURES]}
        columns={[
          { class: "faint", cell: (figure) => figure },
          { class: "number", cell: (figure) => <Interval {...frames.before[figure]} /> },
          { class: "number", cell: (figure) => <Interval {...frames.after[figure]} /> },
        ]}
      />
    </>
  );
}

/** Red for slower and blue for faster, the stronger the larger the change is for the branch. */
function colorOf({ before_total_ms: before, after_total_ms: after }: Change): string {
  const strength = Math.min(1, Math.abs(after - before) / Math.max(before, after) / FULL_COLOR_AT);
  return `color-mix(in srgb, ${color(after > before ? "slower" : "faster")} ${100 * strength}%, ${color("well")})`;
}

export function RunsCompared({ answer }: { answer: Runs }): JSX.Element {
  const { unit, frames, critical_path } = answer;
  return (
    <main class="compared">
      <div class="panel padded">
        <p class="verdict">
          <b>{answer.verdict}</b>
        </p>
        <p>{answer.explanation}</p>
        {frames && <Distributions frames={frames} />}
        <h3>Self time in ms per {unit}; changes in bold are more than noise</h3>
        <Table
          class="functions"
          label="Functions"
          rows={answer.functions.slice(0, 10)}
          rowProps={(row) => ({ class: row.changed ? "moved" : "faint" })}
          columns={[
            { class: "number", cell: (row) => signed(row.change_ms) },
            { class: "number", cell: (row) => `${ms(row.before_ms)} → ${ms(row.after_ms)}` },
            { class: "name", cell: (row) => <FunctionName row={row} /> },
          ]}
        />
        {critical_path && <h3>On the critical path, in ms per {unit}</h3>}
        <Table
          label="Critical path"
          rows={critical_path ?? []}
          columns={[
            { class: "number", cell: (row) => signed(row.after_ms - row.before_ms) },
            { class: "number", cell: (row) => `${row.before_pct.toFixed(1)}% → ${row.after_pct.toFixed(1)}%` },
            { cell: (row) => row.thread },
          ]}
        />
      </div>
      <section class="profile-view">
        <Flame
          rows={answer.tree}
          sizeOf={(row) => row.before_total_ms + row.after_total_ms}
          colorOf={colorOf}
          describe={(row) =>
            `${signed(row.after_total_ms - row.before_total_ms)} ms per ${unit}, from ${ms(row.before_total_ms)} to ${ms(row.after_total_ms)}: ${row.name}`
          }
          legend={LEGEND}
        />
      </section>
    </main>
  );
}
