// Runs `diagnose`, and draws its experiments with their intervals.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Diagnosis } from "../answers";
import { asFailure, post, type Failure } from "../api";
import { clamp, ms, percent } from "../format";
import { Notes, Problem } from "./states";
import { Table } from "./table";

const LIMIT_S = 30;

export interface Diagnosing {
  startedAt?: number;
  answer?: Diagnosis;
  failure?: Failure;
  start: () => void;
  cancel: () => void;
}

export function useDiagnosis(route: string): Diagnosing {
  const [state, setState] = useState<Omit<Diagnosing, "start" | "cancel">>({});
  const running = useRef<AbortController>();
  const cancel = (): void => running.current?.abort();
  const start = (): void => {
    const control = (running.current = new AbortController());
    setState({ startedAt: Date.now() });
    post<Diagnosis>(`${route}/diagnose`, { seconds: String(LIMIT_S) }, control.signal).then(
      (answer) => setState({ answer }),
      (cause: unknown) => setState(control.signal.aborted ? {} : { failure: asFailure(cause) }),
    );
  };
  useEffect(() => cancel, []);
  return { ...state, start, cancel };
}

function Progress({ startedAt, cancel }: { startedAt: number; cancel: () => void }): JSX.Element {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - startedAt) / 1000)), 1000);
    return () => clearInterval(timer);
  }, [startedAt]);
  return (
    <p role="status">
      <progress max={LIMIT_S} value={seconds} /> Experimenting, {seconds} of at most {LIMIT_S} s.{" "}
      <button onClick={cancel}>Cancel</button>
    </p>
  );
}

type Experiment = Diagnosis["experiments"][number];

function Experiments({ experiments }: Pick<Diagnosis, "experiments">): JSX.Element {
  const least = Math.max(-100, Math.min(-10, ...experiments.map((one) => one.low_pct)));
  const place = (saving: number): number => (100 * (clamp(saving, least, 100) - least)) / (100 - least);
  const summary = (one: Experiment): string =>
    one.summary + (one.unreached_draws ? ` (it missed ${one.unreached_draws} draws, so it rules nothing out)` : "");
  const interval = (one: Experiment): JSX.Element => (
    <span>
      <u style={{ left: `${place(0)}%` }} />
      <i style={{ left: `${place(one.low_pct)}%`, right: `${100 - place(one.high_pct)}%` }} />
      <b style={{ left: `${place(one.saving_pct)}%` }} />
    </span>
  );
  return (
    <Table
      class="experiments"
      rows={experiments}
      rowProps={(one) => ({ class: one.saves ? "" : "faint", title: one.name })}
      columns={[
        { heading: "Experiment", class: "wraps", cell: summary },
        { heading: "Saves", class: "number", cell: (one) => percent(one.saving_pct) },
        { heading: "99% interval", class: "interval", cell: interval },
        { class: "number", cell: (one) => `${Math.round(one.low_pct) || 0} to ${percent(one.high_pct)}` },
      ]}
    />
  );
}

interface Props {
  diagnosing: Diagnosing;
  /** How a draw's number is shown. */
  drawLink?: (draw: number) => ComponentChildren;
}

export function DiagnosisView({ diagnosing, drawLink = (draw) => `draw ${draw}` }: Props): JSX.Element | null {
  const { startedAt, failure, answer, cancel } = diagnosing;
  if (startedAt) return <Progress startedAt={startedAt} cancel={cancel} />;
  if (failure) return <Problem failure={failure} />;
  if (!answer) return null;
  const confidence = answer.confidence > 0.99 ? "over 99%" : percent(100 * answer.confidence);
  return (
    <div class="diagnosis">
      <div>
        <p class="verdict">
          <b>{answer.bound}</b> {answer.bound !== "inconclusive" && <span class="faint">{confidence} sure</span>}
          {answer.headroom_pct !== null && <span> with {percent(answer.headroom_pct)} headroom</span>}
        </p>
        <p>{answer.explanation}</p>
        <p>{answer.advice}</p>
        <Notes notes={answer.warnings} />
        {answer.top_functions.length > 0 && <h3>Where the busiest drawing thread spends its CPU time</h3>}
        <Table
          rows={answer.top_functions}
          columns={[
            { class: "number", cell: (one) => percent(one.self_pct) },
            { class: "wraps", cell: (one) => [one.name, " ", <span class="faint">{one.module}</span>] },
          ]}
        />
        {answer.top_draws.length > 0 && <h3>Costliest draws, each timed alone</h3>}
        <Table
          rows={answer.top_draws.slice(0, 5)}
          columns={[
            { cell: (one) => drawLink(one.draw) },
            { class: "number", cell: (one) => `${ms(one.ms)} ms` },
            { class: "faint", cell: (one) => one.name + (one.program ? `, program ${one.program}` : "") },
          ]}
        />
      </div>
      {answer.experiments.length > 0 && <Experiments experiments={answer.experiments} />}
    </div>
  );
}
