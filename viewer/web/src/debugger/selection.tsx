// The selected call in full, and the edits that are in force.
import type { JSX } from "preact";
import { Failure } from "../api";
import { useAction } from "../asking";
import { Problem } from "../ui/states";
import type { Edit } from "./answers";
import { useCapture } from "./capture";
import { ObjectLinks } from "./links";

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
  const isDraw = selected?.draw !== undefined;
  const skip: Edit = { kind: "skip", value: String(selected?.draw) };
  const isSkipped = edits.some(({ kind, value }) => kind === skip.kind && value === skip.value);
  return (
    <div class="selection">
      <p class="spread">
        <span>
          <b>{call === undefined ? `End of frame ${frame}` : isDraw ? `Draw ${selected.draw}` : `Call ${call}`}</b>{" "}
          {isDraw && <span class="faint">call {call} </span>}
          {selected?.error && <span class="bad">{selected.error} </span>}
          <ObjectLinks objects={selected?.objects} />
        </span>
        {isDraw && !isSkipped && (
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
