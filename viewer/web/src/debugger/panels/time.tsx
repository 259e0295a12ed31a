// Where the replay's GPU time goes, and the verdict on the capture.
import type { ComponentChildren, JSX } from "preact";
import type { Asked } from "../../asking";
import { counted, ms, sentence } from "../../format";
import { Bar, Toolbar } from "../../ui/controls";
import { DiagnosisView, type Diagnosing } from "../../ui/diagnosis";
import { Notes, Shown } from "../../ui/states";
import { Rows } from "../../ui/table";
import type { Cost, Times } from "../answers";
import { CallLink, DrawLink, ObjectLink } from "../links";

const MOST_ROWS = 10;

interface CostsProps<T> {
  title: string;
  costs: T[];
  name: (cost: T) => ComponentChildren;
}

function Costs<T extends Cost>({ title, costs, name }: CostsProps<T>): JSX.Element {
  const before = (cost: T): ComponentChildren => cost.differs && <span class="faint">{ms(cost.before_ms)} → </span>;
  return (
    <Rows
      rows={[...costs].sort((a, b) => b.gpu_ms - a.gpu_ms).slice(0, MOST_ROWS)}
      columns={[
        { heading: title, class: "wraps", cell: name },
        { heading: "ms", class: "number", cell: (cost) => [before(cost), ms(cost.gpu_ms)] },
        { heading: "Spread", class: "number faint", cell: (cost) => ms(cost.spread_ms) },
        { cell: (cost) => <Bar to={cost.pct} /> },
      ]}
    />
  );
}

function Breakdown({ times }: { times: Times }): JSX.Element {
  return (
    <>
      <p class="faint">
        {ms(times.total.gpu_ms)} ms, {times.steady ? "steady" : "approximate: not steady"} after{" "}
        {counted(times.runs, "run")}. {sentence(times.method_description)}
      </p>
      <Notes notes={times.warnings} />
      <table>
        <Costs
          title="Costliest draws"
          costs={times.draws}
          name={({ call, draw, name }) => <CallLink call={call}>{`draw ${draw} ${name}`}</CallLink>}
        />
        <Costs
          title="Passes"
          costs={times.passes}
          name={({ last_call: call, name }) => <CallLink call={call}>{name}</CallLink>}
        />
        <Costs
          title="Programs"
          costs={times.programs}
          name={({ program, id, name }) => <ObjectLink type="program" name={program} id={id} text={name} />}
        />
      </table>
    </>
  );
}

export function TimePanel({ times, diagnosing }: { times: Asked<Times>; diagnosing: Diagnosing }): JSX.Element {
  const busy = times.waiting || diagnosing.startedAt !== undefined;
  return (
    <>
      <Toolbar>
        <button disabled={busy} onClick={times.retry}>
          Time again
        </button>
        <button
          disabled={busy}
          title="Name what limits the captured frames, without any edits"
          onClick={diagnosing.start}
        >
          Diagnose
        </button>
      </Toolbar>
      <div class="panel padded">
        <DiagnosisView diagnosing={diagnosing} drawLink={(draw) => <DrawLink draw={draw} />} />
        <Shown asked={times} doing="Timing the draws">
          {(answer) => <Breakdown times={answer} />}
        </Shown>
      </div>
    </>
  );
}
