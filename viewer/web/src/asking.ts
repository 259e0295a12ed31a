// Hooks that keep a view's answer up to date.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { asFailure, request, type Answer, type Failure } from "./api";

export interface Asked<T> {
  /** While `waiting`, these are still those of an earlier question. */
  answer?: Answer<T>;
  failure?: Failure;
  waiting: boolean;
  retry: () => void;
}

interface Outcome<T> {
  key?: string;
  answer?: Answer<T>;
  failure?: Failure;
}

/**
 * Asks again when the address or `version` changes, and not at all without an address. One request runs at a time and
 * only the latest waits for it, so holding a key down builds no queue. With `cancels`, the running request is aborted
 * instead. Nothing new is asked while `holds` is true.
 */
export function useAnswer<T>(url: string | undefined, { version = 0, cancels = false, holds = false } = {}): Asked<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  const [attempt, setAttempt] = useState(0);
  const key = url && `${url}#${version}.${attempt}`;
  const queue = useRef<{ next?: () => void; running?: AbortController; key?: string }>({}).current;

  useLayoutEffect(() => {
    if (!url || holds || queue.key === key) return;
    const run = (): void => {
      const control = new AbortController();
      queue.running = control;
      queue.key = key;
      queue.next = undefined;
      void request<T>(url, { signal: control.signal })
        .then(
          (answer): Outcome<T> => ({ key, answer }),
          (cause: unknown): Outcome<T> => ({ key, failure: asFailure(cause) }),
        )
        .then((result) => {
          queue.running = undefined;
          if (!control.signal.aborted) setOutcome(result);
          queue.next?.();
        });
    };
    if (queue.running) queue.next = run;
    else run();
    return () => {
      queue.next = undefined;
      if (cancels) queue.running?.abort();
      if (cancels) queue.key = undefined;
    };
  }, [key, holds]);

  const retry = (): void => setAttempt((count) => count + 1);
  return url
    ? { answer: outcome.answer, failure: outcome.failure, waiting: outcome.key !== key, retry }
    : { waiting: false, retry };
}

/** Calls the latest `step` again and again, and pauses after each call has ended. */
export function useRepeat(step: () => Promise<void>, restMs: number, enabled = true): void {
  const latest = useRef(step);
  latest.current = step;
  useEffect(() => {
    let timer: number | undefined;
    let running = enabled;
    const again = async (): Promise<void> => {
      await latest.current();
      if (running) timer = window.setTimeout(() => void again(), restMs);
    };
    if (enabled) void again();
    return () => {
      running = false;
      clearTimeout(timer);
    };
  }, [restMs, enabled]);
}

interface Action {
  busy: boolean;
  failure?: Failure;
  run: (work: () => Promise<unknown>) => void;
}

/** For a button: whether its work is under way, and why it last failed. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; failure?: Failure }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (cause: unknown) => setState({ busy: false, failure: asFailure(cause) }),
    );
  };
  return { ...state, run };
}
