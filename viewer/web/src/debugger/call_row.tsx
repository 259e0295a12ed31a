import type { ComponentChildren, JSX } from "preact";
import type { Call } from "./answers";
import { select, useCapture } from "./capture";

export const INDENT = 10;

interface Props {
  /** Absent while its page is fetched. */
  call?: Call;
  role: "treeitem" | "option";
  depth?: number;
  twist?: ComponentChildren;
  cost?: string;
}

/** Shortens a call's text to its arguments without their names, and its result. */
function brief({ text, name, uniform }: Call): string {
  const given = text.slice(name.length + 1).replace(/\)$|\)( = \S+)$/, "$1");
  const values = (uniform ? given.replace(/(location|count|transpose) = \w+, /g, "") : given).replace(
    /(^|, )\w+ = /g,
    "$1",
  );
  return uniform ? `${uniform}: ${values}` : values;
}

export function CallRow({ call, role, depth = 0, twist, cost }: Props): JSX.Element {
  const capture = useCapture();
  if (!call) return <div class="row faint">…</div>;
  const isDraw = call.draw !== undefined;
  const program = isDraw ? call.objects?.find(({ type }) => type === "program") : undefined;
  return (
    <div
      class={isDraw ? "row draw" : "row"}
      role={role}
      aria-selected={call.call === capture.call}
      title={`call ${call.call}: ${call.text}`}
      style={{ paddingLeft: depth * INDENT }}
      onClick={() => select(call.call)}
    >
      {role === "treeitem" && <span class="twist">{twist}</span>}
      <span class="index">{role === "option" ? call.call : call.draw}</span>
      <span class="name">{call.name}</span>
      {call.error && <span class="bad">{call.error}</span>}
      <span class="rest">{program?.label ?? program?.text ?? brief(call)}</span>
      <span class="cost">{cost}</span>
    </div>
  );
}
