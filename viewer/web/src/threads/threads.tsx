// The threads' timeline, and beside it the critical path, concurrency and waits.
import type { JSX } from "preact";
import { count, ms } from "../format";
import type { Party, Threads, Waited } from "../profile/answers";
import { FunctionCell, placeOf, share } from "../profile/labels";
import { ownWarnings, threadName, useProfile, useSelected } from "../profile/profile";
import { Bar } from "../ui/controls";
import { Notes, Shown } from "../ui/states";
import { Timeline } from "./timeline";

const FRAMES_SHOWN = 6;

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
      <table class="functions" aria-label="Critical path">
        {answer.critical_path.slice(0, 8).map((row) => (
          <tr key={row.tid} title={`running ${row.running_pct}%, ready ${row.ready_pct}%, waiting ${row.waiting_pct}%`}>
            <td class="number">{row.pct.toFixed(1)}%</td>
            <td>
              <Bar to={row.pct} />
            </td>
            <td class="name">{threadName(row)}</td>
          </tr>
        ))}
      </table>
      {answer.advice.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
      <h3>Concurrency, on {answer.cores} cores</h3>
      <table class="functions" aria-label="Concurrency">
        {answer.concurrency.map(({ level, pct, functions: [most] }) => (
          <tr key={level}>
            <td class="number">{pct.toFixed(1)}%</td>
            <td>
              <Bar to={pct} />
            </td>
            <td>{level}</td>
            {most && <FunctionCell row={most} />}
          </tr>
        ))}
      </table>
      <h3>What ran on the path</h3>
      <table class="functions" aria-label="On the path">
        {answer.functions.slice(0, 5).map((row) => (
          <tr key={row.id}>
            <td class="number">{share(row.self_pct)}</td>
            <FunctionCell row={row} />
          </tr>
        ))}
      </table>
      <h3>Waits, by their ms on the path</h3>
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
