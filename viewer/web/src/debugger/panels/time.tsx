// Where the replay's GPU time goes, and the verdict on the capture.
import type { ComponentChildren, JSX } from "preact";
import type { Asked } from "../../asking";
import { counted, ms, sentence } from "../../format";
import { Bar, Toolbar } from "../../ui/controls";
import { DiagnosisView, type Diagnosing } from "../../ui/diagnosis";
import { Notes, Shown } from "../../ui/states";
import type { Cost, Times } from "../answers";
import { CallLink, DrawLink, ObjectLink } from "../links";

const MOST_ROWS = 10;

function Costs<T extends Cost>(props: {
  title: string;
  costs: T[];
  name: (cost: T) => ComponentChildren;
}): JSX.Element {
  const costliest = [...props.costs].sort((a, b) => b.gpu_ms - a.gpu_ms).slice(0, MOST_ROWS);
  return (
    <>
      <tr>
        <th>{props.title}</th>
        <th class="number">ms</th>
        <th class="number">Spread</th>
      </tr>
      {costliest.map((cost, index) => (
        <tr key={index}>
          <td class="wraps">{props.name(cost)}</td>
          <td class="number">
            {cost.differs && <span class="faint">{ms(cost.before_ms)} → </span>}
            {ms(cost.gpu_ms)}
          </td>
          <td class="number faint">{ms(cost.spread_ms)}</td>
          <td>
            <Bar to={cost.pct} />
          </td>
        </tr>
      ))}
    </>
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
