// The selected call in full, and the edits that are in force.
import type { JSX } from "preact";
import { Failure } from "../api";
import { useAction } from "../asking";
import { Problem } from "../ui/states";
import type { Edit } from "./answers";
import { useCapture } from "./capture";
import { Joined, ObjectLink } from "./links";

function describeEdit({ kind, stage, value, for: draws }: Edit): string {
  if (kind === "shader") return `${stage} shader of ${draws?.replace(":", " ")}`;
  return kind === "skip" ? `without draw ${value}` : value;
}

export function Selection(): JSX.Element {
  const { selected, call, frame, edits, setEdits } = useCapture();
  const action = useAction();
  const apply = (wanted: Edit[]): void =>
    action.run(async () => {
      const { error } = await setEdits(wanted);
      if (error) throw new Failure(error, 422);
    });
  const skip: Edit = { kind: "skip", value: String(selected?.draw) };
  const isSkipped = edits.some(({ kind, value }) => kind === skip.kind && value === skip.value);
  return (
    <div class="selection">
      <p class="spread">
        <span>
          <b>
            {call === undefined
              ? `End of frame ${frame}`
              : selected?.draw === undefined
                ? `Call ${call}`
                : `Draw ${selected.draw}`}
          </b>{" "}
          {selected?.draw !== undefined && <span class="faint">call {call} </span>}
          {selected?.error && <span class="bad">{selected.error} </span>}
          <Joined items={selected?.objects?.map((object) => <ObjectLink key={object.text} {...object} />) ?? []} />
        </span>
        {selected?.draw !== undefined && !isSkipped && (
          <button
            class="plain"
            title="Replay without this draw"
            disabled={action.busy}
            onClick={() => apply([...edits, skip])}
          >
            Skip
          </button>
        )}
      </p>
      <p class="mono faint text" title={selected?.text}>
        {call === undefined ? "Select a draw, or step with the arrow keys." : selected?.text}
      </p>
      {edits.length > 0 && (
        <p>
          {edits.map((edit) => (
            <button
              key={describeEdit(edit)}
              class="badge"
              title="Revert this edit"
              onClick={() => apply(edits.filter((other) => other !== edit))}
            >
              {describeEdit(edit)} ×
            </button>
          ))}
        </p>
      )}
      {action.failure && <Problem failure={action.failure} />}
    </div>
  );
}
