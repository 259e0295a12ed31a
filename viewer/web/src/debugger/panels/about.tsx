// Where the capture came from, and how far its replay can be trusted.
import type { JSX } from "preact";
import type { Asked } from "../../asking";
import { counted } from "../../format";
import { Notes, Shown } from "../../ui/states";
import type { Info, Verification } from "../answers";
import { useCapture } from "../capture";
import { Link, Linked } from "../links";

/** Appears only if there is a reason to doubt the replay. */
export function TrustBadge({ info, verification }: { info: Info; verification?: Verification }): JSX.Element | null {
  const doubts = [
    info.cut_off && "cut off",
    info.partial ? "partial" : info.marks.length > 0 && "approximate",
    !!verification?.mismatched && "replay differs",
  ].filter(Boolean);
  return doubts.length > 0 ? (
    <Link to={{ tab: "Info" }}>
      <span class="badge">{doubts.join(", ")}</span>
    </Link>
  ) : null;
}

export function AboutPanel({ verification }: { verification: Asked<Verification> }): JSX.Element {
  const { info } = useCapture();
  return (
    <div class="panel padded">
      <p class="mono">{info.command}</p>
      <p>
        {counted(info.frame_count, "frame")} from frame {info.first_frame}, with {counted(info.draw_count, "draw")} in{" "}
        {counted(info.call_count, "call")}.
      </p>
      {info.contexts.map(({ context, version, renderer }) => (
        <p key={context} class="faint">
          Context {context}: {version} on {renderer}
        </p>
      ))}
      <h3>Exactness</h3>
      {info.cut_off && <p class="warning">The file was cut off. Only its complete part is shown.</p>}
      {info.marks.map(({ fidelity, subject, reason }) => (
        <p key={subject + reason}>
          <span class="warning">{fidelity}</span> <Linked text={subject} />: {reason}
        </p>
      ))}
      <Shown asked={verification} doing="Comparing the replay with what the program drew">
        {({ renderer, checked, mismatched, inconclusive, warnings }) => (
          <>
            <p class={mismatched ? "bad" : ""}>
              Pictures and read-backs compared with the program’s own: {checked}.{" "}
              {mismatched ? `Different: ${mismatched}.` : "None differs."}
              {inconclusive > 0 && ` Inconclusive: ${inconclusive}.`} Replayed on {renderer}, without edits.
            </p>
            <Notes notes={warnings} />
          </>
        )}
      </Shown>
    </div>
  );
}
