// A shader's source with Apply and Revert, for a replay or a running program.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { EditResult } from "../answers";
import { useAction } from "../asking";
import { sentence } from "../format";
import { Toolbar } from "../ui/controls";
import { Notes, Problem } from "../ui/states";
import type { Code } from "./code";

export interface Target {
  label: string;
  apply: (source: string) => Promise<EditResult>;
}

interface Props {
  /** Identifies the shader. Pass it as the `key` too. */
  id: string;
  source: string;
  isEdited: boolean;
  /** Ctrl+Enter applies to the first. */
  targets: Target[];
  /** Gives the original source. */
  revert: () => Promise<string>;
}

// Text that was typed but not applied is kept when the user steps to another draw.
const drafts = new Map<string, string>();

async function loadCode(): Promise<typeof import("./code")> {
  return (await import(new URL("editor.js", document.baseURI).href)) as typeof import("./code");
}

export function Editor({ id, source, isEdited, targets, revert }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const code = useRef<Code>();
  const [result, setResult] = useState<EditResult>();
  const [hasDraft, setHasDraft] = useState(drafts.has(id));
  const action = useAction();

  const settle = (): void => {
    drafts.delete(id);
    setHasDraft(false);
  };
  const applyTo = (target?: Target): void =>
    action.run(async () => {
      if (!target || !code.current) return;
      const text = code.current.text();
      const outcome = await target.apply(text);
      code.current.showLog(outcome.log ?? []);
      setResult(outcome);
      if (outcome.applied && target === targets[0] && text === code.current.text()) settle();
    });
  const restore = async (): Promise<void> => {
    const original = await revert();
    code.current?.setText(original);
    code.current?.showLog([]);
    setResult(undefined);
    settle();
  };
  const applyToFirst = useRef<() => void>();
  applyToFirst.current = () => applyTo(targets[0]);

  useEffect(() => {
    const onEdit = (): void => {
      drafts.set(id, code.current?.text() ?? "");
      setHasDraft(true);
    };
    action.run(async () => {
      const { createCode } = await loadCode();
      if (host.current)
        code.current = createCode(host.current, drafts.get(id) ?? source, onEdit, () => applyToFirst.current?.());
    });
    return () => code.current?.destroy();
  }, []);

  return (
    <div class="editor">
      <Toolbar>
        {targets.map((target, index) => (
          <button
            key={target.label}
            class={index ? "" : "primary"}
            title={index ? undefined : "Ctrl+Enter"}
            disabled={action.busy}
            onClick={() => applyTo(target)}
          >
            {target.label}
          </button>
        ))}
        <button disabled={action.busy || !(isEdited || hasDraft)} onClick={() => action.run(restore)}>
          Revert
        </button>
        <span class="faint" role="status">
          {action.busy ? "Working…" : hasDraft ? "Not applied" : isEdited && "Edited"}
        </span>
      </Toolbar>
      <div class="code" ref={host} />
      <div class="log">
        {action.failure && <Problem failure={action.failure} />}
        {result?.error && (
          <p class="problem" role="alert">
            {sentence(result.error)}
          </p>
        )}
        {result?.log?.map(({ line, message }, index) => (
          <button key={index} class="plain mono" onClick={() => line && code.current?.goToLine(line)}>
            {line && `line ${line}: `}
            {message}
          </button>
        ))}
        <Notes notes={result?.warnings} />
      </div>
    </div>
  );
}
