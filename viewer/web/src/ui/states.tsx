// What a view shows while it waits, when it has nothing, and when it fails.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { replayLoss, type Answer, type Failure } from "../api";
import type { Asked } from "../asking";
import { sentence } from "../format";

export function Waiting({ doing }: { doing: string }): JSX.Element {
  return (
    <p class="waiting" role="status">
      {doing}…
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Problem({ failure, retry }: { failure: Failure; retry?: () => void }): JSX.Element {
  return (
    <p class="problem" role="alert">
      {sentence(failure.message)} {retry && <button onClick={retry}>Try again</button>}
    </p>
  );
}

/** Stays until it is dismissed, since the next answer may hide that anything happened. */
export function LossNotice(): JSX.Element | null {
  useLayoutEffect(() => replayLoss.set(undefined), []);
  const reason = replayLoss.use();
  return reason ? (
    <p class="notice" role="alert">
      {sentence(reason)} <button onClick={() => replayLoss.set(undefined)}>Dismiss</button>
    </p>
  ) : null;
}

export function Notes({ notes }: { notes?: string[] }): JSX.Element {
  return (
    <>
      {notes?.map((note) => (
        <p key={note} class="note">
          {sentence(note)}
        </p>
      ))}
    </>
  );
}

interface ShownProps<T> {
  asked: Asked<T>;
  doing: string;
  children: (answer: Answer<T>) => ComponentChildren;
}

/** An older answer stays, dimmed, until the new one is there. */
export function Shown<T>({ asked, doing, children }: ShownProps<T>): JSX.Element {
  if (asked.failure && !asked.waiting) return <Problem failure={asked.failure} retry={asked.retry} />;
  if (!asked.answer) return <Waiting doing={doing} />;
  return (
    <div class="shown" aria-busy={asked.waiting}>
      {children(asked.answer)}
    </div>
  );
}
