// Two captures: their pictures, and the draws that differ.
import type { JSX } from "preact";
import { address, type Answer } from "../api";
import { useAnswer } from "../asking";
import { count } from "../format";
import { hrefOf } from "../route";
import { BlobImage } from "../ui/image";
import { Shown } from "../ui/states";
import { Table } from "../ui/table";
import { SIDES, type Captures, type Draw, type Side } from "./answers";

const PICTURE_SIZE = 1024;

function Picture({ id, side, draw }: { id: number; side: Side; draw?: number }): JSX.Element {
  const asked = useAnswer<object>(address(`captures/${id}/picture`, { size: PICTURE_SIZE, draw }));
  return (
    <figure>
      <Shown asked={asked} doing="Replaying">
        {({ attachment }) => attachment && <BlobImage blob={attachment} alt={side} />}
      </Shown>
      <figcaption>
        {side}
        {draw !== undefined && `, at draw ${draw}`}
      </figcaption>
    </figure>
  );
}

function DrawLink({ id, draw }: { id: number; draw: number }): JSX.Element {
  return <a href={hrefOf({ file: id, draw })}>draw {draw}</a>;
}

function Rest({ shown, total }: { shown: number; total: number }): JSX.Element | null {
  return total > shown ? <p class="faint">And {count(total - shown)} more; glspy compare --top lists them.</p> : null;
}

interface UnmatchedProps {
  title: string;
  id: number;
  draws: Draw[];
  total: number;
}

function UnmatchedDraws({ title, id, draws, total }: UnmatchedProps): JSX.Element | null {
  if (total === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {draws.map(({ draw, text, labels }) => (
        <p key={draw}>
          <DrawLink id={id} draw={draw} /> <span class="mono">{text}</span> <span class="faint">{labels}</span>
        </p>
      ))}
      <Rest shown={draws.length} total={total} />
    </section>
  );
}

interface Props {
  answer: Answer<Captures>;
  ids: Record<Side, number>;
}

function Findings({ answer, ids }: Props): JSX.Element {
  const { first_difference: first, final_picture: final } = answer;
  return (
    <p>
      {count(answer.matched)} draws match, of which {count(answer.changed_count)} changed; {count(answer.added_count)}{" "}
      added, {count(answer.removed_count)} removed.{" "}
      {first && (
        <>
          The pictures first differ after <DrawLink id={ids.before} draw={first.before.draw} />, now{" "}
          <DrawLink id={ids.after} draw={first.after.draw} />
          {first.follows_added !== undefined && `, likely because of the added draw ${first.follows_added}`}
          {first.follows_removed !== undefined && `, likely because of the removed draw ${first.follows_removed}`}.{" "}
        </>
      )}
      {final.comparable
        ? `Of the final picture’s ${count(final.of ?? 0)} pixels, ${count(final.differing ?? 0)} differ.`
        : "The final pictures differ in size or format, or one is missing."}
    </p>
  );
}

export function CapturesCompared({ answer, ids }: Props): JSX.Element {
  const at = answer.painted === "first_picture" ? answer.first_difference : null;
  return (
    <main class="panel padded">
      <p class="verdict">
        <b>{answer.verdict}</b>
      </p>
      <Findings answer={answer} ids={ids} />
      <div class="pictures">
        {SIDES.map((side) => (
          <Picture key={side} id={ids[side]} side={side} draw={at?.[side].draw} />
        ))}
        {answer.attachment && (
          <figure>
            <BlobImage blob={answer.attachment} alt="difference" />
            <figcaption>the difference, in red</figcaption>
          </figure>
        )}
      </div>
      <UnmatchedDraws title="Added" id={ids.after} draws={answer.added} total={answer.added_count} />
      <UnmatchedDraws title="Removed" id={ids.before} draws={answer.removed} total={answer.removed_count} />
      {answer.shaders.map(({ stage, after_draw, lines }, index) => (
        <section key={index}>
          <h3>
            The {stage} shader of <DrawLink id={ids.after} draw={after_draw} />
          </h3>
          {lines.map(({ only, line, text }) => (
            <pre key={`${only}${line}`} class={only === "before" ? "mono bad" : "mono good"}>
              {only === "before" ? "−" : "+"} {line} {text}
            </pre>
          ))}
        </section>
      ))}
      {answer.changed_count > 0 && <h3>Changed</h3>}
      {answer.changed.map(({ before, after, changes }) => (
        <details key={before.draw} open={answer.changed_count <= 5}>
          <summary>
            <DrawLink id={ids.before} draw={before.draw} />, now <DrawLink id={ids.after} draw={after.draw} />:{" "}
            {changes
              .map(({ name }) => name)
              .slice(0, 4)
              .join(", ")}{" "}
            <span class="faint">{after.labels}</span>
          </summary>
          <Table
            rows={changes}
            columns={[
              { class: "faint", cell: (one) => [one.stage, one.group].filter(Boolean).join(", ") },
              { cell: (one) => one.name },
              { class: "wraps mono", cell: (one) => `${one.before} → ${one.after}` },
            ]}
          />
        </details>
      ))}
      <Rest shown={answer.changed.length} total={answer.changed_count} />
      {answer.renamed_count > 0 && (
        <p class="faint">
          These objects only have another name now:{" "}
          {answer.renamed.map(({ before, after }) => `${before}, now ${after}`).join("; ")}.
        </p>
      )}
    </main>
  );
}
