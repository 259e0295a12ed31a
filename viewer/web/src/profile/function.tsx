// One function: its lines, its instructions, and its callers and callees.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { counted, ms } from "../format";
import { Tabs } from "../ui/controls";
import { Empty, Notes, Shown } from "../ui/states";
import type { Cost, Neighbour, Report, Source } from "./answers";
import { FunctionCell, placeOf, share } from "./labels";
import { ownWarnings, useProfile, useSelected } from "./profile";

const MOST_INSTRUCTIONS = 3000;

function CostCells({ cost, most }: { cost: Cost; most: number }): JSX.Element {
  const heat = `color-mix(in srgb, var(--cpu_ms) ${(45 * cost.total_ms) / (most || 1)}%, transparent)`;
  return (
    <>
      <td class="number">{share(cost.self_pct)}</td>
      <td class="number" style={{ background: heat }}>
        {share(cost.total_pct)}
      </td>
    </>
  );
}

function Heading({ what }: { what: string }): JSX.Element {
  return (
    <tr>
      <th class="number">Self</th>
      <th class="number">Total</th>
      <th class="number">Line</th>
      <th>{what}</th>
    </tr>
  );
}

function Lines({ source }: { source: Source }): JSX.Element {
  const { chosen, choose } = useProfile();
  const [first = 0, last = 0] = chosen.lines?.split("-").map(Number) ?? [];
  const anchor = useRef(first);
  const most = Math.max(...source.lines.map(({ total_ms }) => total_ms));
  const reach = (line: number, keepsAnchor: boolean): void => {
    if (!keepsAnchor || !anchor.current) anchor.current = line;
    choose({ lines: `${Math.min(anchor.current, line)}-${Math.max(anchor.current, line)}` }, true);
  };
  return (
    <table class="mono code-lines" aria-label="Source">
      <Heading what={source.file ?? ""} />
      {source.lines.map((row) => (
        <tr
          key={row.line}
          aria-selected={row.line >= first && row.line <= last}
          onPointerDown={(event) => reach(row.line, event.shiftKey)}
          onPointerEnter={(event) => event.buttons === 1 && reach(row.line, true)}
        >
          <CostCells cost={row} most={most} />
          <td class="number faint">{row.line}</td>
          <td>{row.text}</td>
        </tr>
      ))}
    </table>
  );
}

function Instructions({ instructions }: Required<Pick<Source, "instructions">>): JSX.Element {
  const isLong = instructions.length > MOST_INSTRUCTIONS;
  const isNearSample = (index: number): boolean =>
    instructions.slice(Math.max(0, index - 2), index + 3).some(({ total_ms }) => total_ms > 0);
  const shown = instructions.filter((_, index) => !isLong || isNearSample(index));
  const most = shown.reduce((largest, { total_ms }) => Math.max(largest, total_ms), 0);
  return (
    <table class="mono code-lines" aria-label="Assembly">
      <Heading what={isLong ? "Only those near samples" : "A sample tends to fall just after the slow one"} />
      {shown.map((row) => (
        <tr key={row.address}>
          <CostCells cost={row} most={most} />
          <td class="number faint">{row.line || ""}</td>
          <td>
            <span class="faint">{row.address}</span> {row.text}
          </td>
        </tr>
      ))}
    </table>
  );
}

function Code({ assembly }: { assembly: boolean }): JSX.Element {
  const { about, chosen } = useProfile();
  const asked = useSelected<Source>("source", { function: `#${chosen.function}`, lines: chosen.lines, assembly });
  return (
    <Shown asked={asked} doing="Reading the code">
      {(source) => (
        <>
          <Notes
            notes={[
              ...ownWarnings(source, about),
              ...source.hints.map(({ line, text }) => (line ? `line ${line}: ${text}` : text)),
            ]}
          />
          <div class="panel">
            {source.instructions ? <Instructions instructions={source.instructions} /> : <Lines source={source} />}
          </div>
          {!source.instructions && (
            <p class="status-line" role="status">
              {source.sum
                ? `Lines ${source.sum.first_line} to ${source.sum.last_line}: ${source.sum.total_pct.toFixed(1)}%, ${ms(source.sum.total_ms)} ms; themselves ${source.sum.self_pct.toFixed(1)}%`
                : "Drag over lines to add them up."}
            </p>
          )}
        </>
      )}
    </Shown>
  );
}

function Neighbours({ title, rows = [] }: { title: string; rows?: Neighbour[] }): JSX.Element {
  return (
    <>
      <h3>{title}</h3>
      {rows.length === 0 && <Empty>None.</Empty>}
      <table class="functions" aria-label={title}>
        {rows.map((row) => (
          <tr key={row.id}>
            <td class="number">{share(row.total_pct)}</td>
            <td class="number">{row.calls ? counted(row.calls, "call") : ""}</td>
            <FunctionCell row={row} />
          </tr>
        ))}
      </table>
    </>
  );
}

export function FunctionPane({ width }: { width: number }): JSX.Element {
  const { chosen, choose } = useProfile();
  const asked = useSelected<Report>("report", { function: `#${chosen.function}`, top: 0 });
  const row = asked.answer?.function;
  const part = chosen.part ?? "Source";
  return (
    <section class="function-pane" style={{ width }} aria-label="Function">
      <p class="spread padded">
        <span>
          <b>{row?.name}</b>{" "}
          <span class="faint">
            {row && `${placeOf(row)}, ${row.total_pct.toFixed(1)}%, itself ${row.self_pct.toFixed(1)}%`}
          </span>
        </span>
        <button aria-label="Close the function" onClick={() => choose({ function: undefined, lines: undefined })}>
          ×
        </button>
      </p>
      <Tabs
        label="Parts"
        value={part}
        choices={["Source", "Assembly", "Calls"]}
        onChange={(name) => choose({ part: name })}
      />
      {part === "Calls" ? (
        <Shown asked={asked} doing="Following the calls">
          {({ callers, callees }) => (
            <div class="panel padded">
              <Neighbours title="Callers" rows={callers} />
              <Neighbours title="Callees" rows={callees} />
            </div>
          )}
        </Shown>
      ) : (
        <Code assembly={part === "Assembly"} />
      )}
    </section>
  );
}
