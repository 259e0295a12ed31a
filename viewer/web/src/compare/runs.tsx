// Two runs: frame times, functions and the critical path.
import type { JSX } from "preact";
import { ms } from "../format";
import { Flame } from "../profile/flame";
import { Kind, Legend, placeOf } from "../profile/labels";
import { useCanvas } from "../ui/canvas";
import { color } from "../ui/theme";
import { FIGURES, SIDES, type Change, type Runs } from "./answers";

const INKS = { before: "frame_ms", after: "cpu_ms" };
const FULL_COLOR_AT = 0.5;

function signed(value: number): string {
  return `${value < 0 ? "−" : "+"}${ms(Math.abs(value))}`;
}

function Distributions({ frames }: Required<Pick<Runs, "frames">>): JSX.Element {
  const bins = frames.before.histogram.length;
  const canvas = useCanvas(
    (context, { width, height }) => {
      const tallest = Math.max(...SIDES.map((side) => Math.max(...frames[side].histogram) / frames[side].frames));
      context.globalAlpha = 0.6;
      for (const side of SIDES) {
        context.fillStyle = color(INKS[side]);
        frames[side].histogram.forEach((count, bin) =>
          context.fillRect(
            (bin * width) / bins,
            height,
            width / bins - 1,
            -Math.ceil((count / frames[side].frames / tallest) * height),
          ),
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
          <Legend items={SIDES.map((side) => [INKS[side], side])} />
          <span>{ms(frames.bin_ms * bins)} or more</span>
        </p>
      </div>
      <table aria-label="Frame figures">
        {FIGURES.map((figure) => (
          <tr key={figure}>
            <th>{figure}</th>
            {SIDES.map((side) => (
              <td key={side} class="number">
                {ms(frames[side][figure].ms)}{" "}
                <span class="faint">
                  ({ms(frames[side][figure].low_ms)}{" "}
                  {frames[side][figure].high_ms === null ? "or more" : `to ${ms(frames[side][figure].high_ms)}`})
                </span>
              </td>
            ))}
          </tr>
        ))}
      </table>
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
        <h3>Each function’s own ms a {unit}; bold is more than noise</h3>
        <table class="functions" aria-label="Functions">
          {answer.functions.slice(0, 10).map((row, index) => (
            <tr key={index} class={row.changed ? "moved" : "faint"}>
              <td class="number">{signed(row.change_ms)}</td>
              <td class="number">
                {ms(row.before_ms)} → {ms(row.after_ms)}
              </td>
              <td class="name" title={row.name}>
                <Kind row={row} />
                {row.name} <span class="faint">{placeOf(row)}</span>
              </td>
            </tr>
          ))}
        </table>
        {critical_path && <h3>On the critical path, in ms a {unit}</h3>}
        <table aria-label="Critical path">
          {critical_path?.map((row) => (
            <tr key={row.thread}>
              <td class="number">{signed(row.after_ms - row.before_ms)}</td>
              <td class="number">
                {row.before_pct.toFixed(1)}% → {row.after_pct.toFixed(1)}%
              </td>
              <td>{row.thread}</td>
            </tr>
          ))}
        </table>
      </div>
      <section class="profile-view">
        <Flame
          rows={answer.tree}
          sizeOf={(row) => row.before_total_ms + row.after_total_ms}
          colorOf={colorOf}
          describe={(row) =>
            `${signed(row.after_total_ms - row.before_total_ms)} ms a ${unit}, from ${ms(row.before_total_ms)} to ${ms(row.after_total_ms)}: ${row.name}`
          }
          legend={
            <Legend
              items={[
                ["slower", "slower"],
                ["faster", "faster"],
                ["well", "the same; widths are of both runs"],
              ]}
            />
          }
        />
      </section>
    </main>
  );
}
