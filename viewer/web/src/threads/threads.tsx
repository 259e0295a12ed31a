// The threads' timeline, and beside it the critical path, concurrency and waits.
import type { JSX } from "preact";
import { count, ms } from "../format";
import type { Party, Threads, Waited } from "../profile/answers";
import { FUNCTION_COLUMN, FunctionLink, placeOf, share } from "../profile/labels";
import { ownWarnings, threadName, useProfile, useSelected } from "../profile/profile";
import { Bar } from "../ui/controls";
import { Notes, Shown } from "../ui/states";
import { Table, type Column } from "../ui/table";
import { Timeline } from "./timeline";

const FRAMES_SHOWN = 6;
const SHARE_COLUMNS: Column<{ pct: number }>[] = [
  { class: "number", cell: ({ pct }) => `${pct.toFixed(1)}%` },
  { cell: ({ pct }) => <Bar to={pct} /> },
];

function Stack({ party, verb }: { party: Party; verb: string }): JSX.Element {
  return (
    <div>
      {threadName(party)} {verb}
      {party.stack.slice(0, FRAMES_SHOWN).map((frame, depth) => (
        <div key={depth} class="mono stack-line" title={frame.name}>
          {frame.name} <span class="faint">{placeOf(frame)}</span>
        </div>
      ))}
    </div>
  );
}

function WaitedFor({ object }: { object: Waited }): JSX.Element {
  return (
    <details>
      <summary>
        <span class="share">{ms(object.path_ms)}</span> {object.name}
      </summary>
      <p class="faint">
        {count(object.waits)} waits, {ms(object.wait_ms)} ms in all
        {object.gain_ms !== null && `; at most ${ms(object.gain_ms)} ms to gain`}
      </p>
      <Stack party={object.waiter} verb="waits" />
      {object.holder && <Stack party={object.holder} verb="ends the wait" />}
    </details>
  );
}

function Summary({ answer }: { answer: Threads }): JSX.Element {
  const { about } = useProfile();
  return (
    <div class="panel padded">
      {answer.deadlocks.map((cycle, index) => (
        <div key={index} class="problem" role="alert">
          <b>Deadlock</b>
          {cycle.map((party) => (
            <Stack
              key={party.tid}
              party={party}
              verb={`waits for ${party.waits_for}, and so for ${threadName(party.holder)}`}
            />
          ))}
        </div>
      ))}
      <Notes notes={ownWarnings(answer, about)} />
      <h3>Critical path</h3>
      <Table
        class="functions"
        label="Critical path"
        rows={answer.critical_path.slice(0, 8)}
        rowProps={(row) => ({
          title: `running ${row.running_pct}%, ready ${row.ready_pct}%, waiting ${row.waiting_pct}%`,
        })}
        columns={[...SHARE_COLUMNS, { class: "name", cell: threadName }]}
      />
      {answer.advice.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
      <h3>Concurrency, on {answer.cores} cores</h3>
      <Table
        class="functions"
        label="Concurrency"
        rows={answer.concurrency}
        columns={[
          ...SHARE_COLUMNS,
          { cell: ({ level }) => level },
          { class: "name", cell: ({ functions: [heaviest] }) => heaviest && <FunctionLink row={heaviest} /> },
        ]}
      />
      <h3>What ran on the critical path</h3>
      <Table
        class="functions"
        label="On the path"
        rows={answer.functions.slice(0, 5)}
        columns={[{ class: "number", cell: (row) => share(row.self_pct) }, FUNCTION_COLUMN]}
      />
      <h3>Waits, in ms on the critical path</h3>
      {answer.objects.map((object, index) => (
        <WaitedFor key={index} object={object} />
      ))}
    </div>
  );
}

export function ThreadsView(): JSX.Element {
  const asked = useSelected<Threads>("threads", {});
  return (
    <div class="threads">
      <Timeline span={asked.answer && [asked.answer.from_s, asked.answer.to_s]} />
      <aside>
        <Shown asked={asked} doing="Following the critical path">
          {(answer) => <Summary answer={answer} />}
        </Shown>
      </aside>
    </div>
  );
}
