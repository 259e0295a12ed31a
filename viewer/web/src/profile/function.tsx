// One function: its lines, its instructions, and its callers and callees.
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { counted, ms } from "../format";
import { Tabs } from "../ui/controls";
import { Empty, Notes, Shown } from "../ui/states";
import { Table, type Column } from "../ui/table";
import type { Cost, Neighbour, Report, Source } from "./answers";
import { FUNCTION_COLUMN, placeOf, share } from "./labels";
import { ownWarnings, useProfile, useSelected } from "./profile";

const MOST_INSTRUCTIONS = 3000;

/** The columns that source lines and instructions share. The costlier a row, the stronger the colour of its total. */
function costColumns(rows: Cost[]): Column<Cost & { line: number }>[] {
  const most = rows.reduce((largest, { total_ms }) => Math.max(largest, total_ms), 0) || 1;
  const heat = (row: Cost): string => `color-mix(in srgb, var(--cpu_ms) ${(45 * row.total_ms) / most}%, transparent)`;
  const total = (row: Cost): JSX.Element => <div style={{ background: heat(row) }}>{share(row.total_pct)}</div>;
  return [
    { heading: "Self", class: "number", cell: (row) => share(row.self_pct) },
    { heading: "Total", class: "number", cell: total },
    { heading: "Line", class: "number faint", cell: (row) => row.line || "" },
  ];
}

function Lines({ source }: { source: Source }): JSX.Element {
  const { chosen, choose } = useProfile();
  const [first = 0, last = 0] = chosen.lines?.split("-").map(Number) ?? [];
  const anchor = useRef(first);
  const reach = (line: number, keepsAnchor: boolean): void => {
    if (!keepsAnchor || !anchor.current) anchor.current = line;
    choose({ lines: `${Math.min(anchor.current, line)}-${Math.max(anchor.current, line)}` }, true);
  };
  return (
    <Table
      class="mono code-lines"
      label="Source"
      rows={source.lines}
      rowProps={({ line }) => ({
        "aria-selected": line >= first && line <= last,
        onPointerDown: (event) => reach(line, event.shiftKey),
        onPointerEnter: (event) => event.buttons === 1 && reach(line, true),
      })}
      columns={[...costColumns(source.lines), { heading: source.file, cell: (row) => row.text }]}
    />
  );
}

function Instructions({ instructions }: Required<Pick<Source, "instructions">>): JSX.Element {
  const isLong = instructions.length > MOST_INSTRUCTIONS;
  const isNearSample = (index: number): boolean =>
    instructions.slice(Math.max(0, index - 2), index + 3).some(({ total_ms }) => total_ms > 0);
  const shown = instructions.filter((_, index) => !isLong || isNearSample(index));
  const heading = isLong ? "Instructions near samples" : "Instruction; a sample tends to fall just after the slow one";
  const text = (row: (typeof shown)[number]): ComponentChildren => [
    <span class="faint">{row.address} </span>,
    row.text,
  ];
  return (
    <Table
      class="mono code-lines"
      label="Assembly"
      rows={shown}
      columns={[...costColumns(shown), { heading, cell: text }]}
    />
  );
}

function Code({ assembly }: { assembly: boolean }): JSX.Element {
  const { about, chosen } = useProfile();
  const asked = useSelected<Source>("source", { function: `#${chosen.function}`, lines: chosen.lines, assembly });
  return (
    <Shown asked={asked} doing="Reading the code">
      {(source) => (
        <>
          <Notes notes={ownWarnings(source, about)} />
          <Notes notes={source.hints.map(({ line, text }) => (line ? `line ${line}: ${text}` : text))} />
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
      <Table
        class="functions"
        label={title}
        rows={rows}
        columns={[
          { class: "number", cell: (row) => share(row.total_pct) },
          { class: "number", cell: (row) => (row.calls ? counted(row.calls, "call") : "") },
          FUNCTION_COLUMN,
        ]}
      />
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
            {row && `${placeOf(row)} (total ${row.total_pct.toFixed(1)}%, self ${row.self_pct.toFixed(1)}%)`}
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
