// Why the selected draw does not show, or else which draws add nothing.
import type { JSX } from "preact";
import type { Parameters } from "../../api";
import { sentence } from "../../format";
import { Shown } from "../../ui/states";
import type { Survey, Why } from "../answers";
import { atCall, useCapture, useQuestion } from "../capture";
import { CallLink, Link, Linked, NO_OBJECT } from "../links";

function historyOf({ x, y, call, frame }: NonNullable<Why["pixel"]>): Parameters {
  return { ...atCall(call), ...NO_OBJECT, frame, until: call, x, y };
}

function Reason({ why }: { why: Why }): JSX.Element {
  const { pixel } = why;
  return (
    <div class="panel padded">
      <p class="verdict">
        <b>{why.reason}</b> {why.conclusive === false && <span class="warning">inconclusive</span>}
      </p>
      <p>
        <Linked text={why.explanation} />
      </p>
      {why.fix && (
        <p>
          <b>Fix:</b> <Linked text={why.fix.advice} />
        </p>
      )}
      {!!why.later_reasons?.length && <p>After that fix, it would still be lost to: {why.later_reasons.join(", ")}.</p>}
      {pixel && (
        <p>
          <Link to={{ ...historyOf(pixel), tab: "Pixel" }}>
            See the history of pixel {pixel.x}, {pixel.y}
          </Link>
        </p>
      )}
      {why.calls?.map(({ call, text }) => (
        <p key={call} class="mono faint">
          <CallLink call={call} /> {text}
        </p>
      ))}
      <p>
        <Link to={atCall(undefined)}>List all draws that add nothing</Link>
      </p>
    </div>
  );
}

function OneDraw({ call }: { call: number }): JSX.Element {
  return (
    <Shown asked={useQuestion<Why>("why", { call })} doing="Following the draw through the pipeline">
      {(why) => <Reason why={why} />}
    </Shown>
  );
}

function AllDraws(): JSX.Element {
  return (
    <Shown asked={useQuestion<Survey>("why", {}, true)} doing="Looking for draws that add nothing">
      {({ draws, explanation }) => (
        <div class="panel padded">
          <h3>{draws.length ? "Draws that add nothing" : "No draw is lost on its way to its target"}</h3>
          {draws.map(({ draw, call, reason, explanation }) => (
            <p key={call}>
              <CallLink call={call}>draw {draw}</CallLink> <b>{reason}</b>{" "}
              {explanation && <Linked text={explanation} />}
            </p>
          ))}
          <p class="faint">{sentence(explanation)} Select a draw to follow it all the way.</p>
        </div>
      )}
    </Shown>
  );
}

export function WhyPanel(): JSX.Element {
  const { selected } = useCapture();
  return selected?.draw === undefined ? <AllDraws /> : <OneDraw call={selected.call} />;
}
