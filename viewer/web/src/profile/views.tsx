// The views of where the time goes.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Parameters } from "../api";
import { count, counted, ms } from "../format";
import { Bar } from "../ui/controls";
import { Empty, Notes, Shown } from "../ui/states";
import { Table, type Column } from "../ui/table";
import { color } from "../ui/theme";
import type { Report } from "./answers";
import { Flame } from "./flame";
import { FUNCTION_COLUMN, placeOf, share } from "./labels";
import { ownWarnings, useProfile, useSelected } from "./profile";
import { Tree } from "./tree";

const LEAST_PCT = 0.05;
const MOST_ROWS = 500;

interface ReportedProps {
  parameters: Parameters;
  children: (report: Report) => ComponentChildren;
}

function Reported({ parameters, children }: ReportedProps): JSX.Element {
  const { about } = useProfile();
  const notesOf = (report: Report): string[] => [
    ...ownWarnings(report, about),
    ...[report.overhead, report.saturated].filter((note) => note !== undefined),
    ...report.missing_symbols.slice(0, 2).map(({ module, advice }) => `no symbols for ${module}: ${advice}`),
  ];
  return (
    <Shown asked={useSelected<Report>("report", parameters)} doing="Adding up the samples">
      {(report) => (
        <>
          {report.samples ? children(report) : <Empty>No sample falls in this selection.</Empty>}
          <footer class="padded" role="status">
            {counted(report.samples, "sample")}, {ms(report.cpu_ms)} ms of CPU time
            {report.first_frame !== undefined && `, frames ${report.first_frame} to ${report.last_frame}`}
            <Notes notes={notesOf(report)} />
          </footer>
        </>
      )}
    </Shown>
  );
}

export function FlameView(): JSX.Element {
  const { choose } = useProfile();
  return (
    <Reported parameters={{ tree: "top-down", "min-pct": LEAST_PCT, top: 0 }}>
      {({ tree = [] }) => (
        <Flame
          rows={tree}
          sizeOf={(row) => row.total_ms}
          colorOf={(row) => color(row.kind)}
          describe={(row) =>
            `${share(row.total_pct)}, ${ms(row.total_ms)} ms, itself ${share(row.self_pct) || "0%"}: ${row.name} ${placeOf(row)}`
          }
          legend={{ user: "your code", system: "system", driver: "GL driver", glspy: "glspy" }}
          onSelect={(row) => choose({ function: row.id, lines: undefined }, true)}
        />
      )}
    </Reported>
  );
}

export function TreeView({ direction }: { direction: "top-down" | "bottom-up" }): JSX.Element {
  return (
    <Reported parameters={{ tree: direction, "min-pct": LEAST_PCT, top: 0 }}>
      {({ tree = [] }) => <Tree branches={tree} opensFromPct={direction === "top-down" ? 10 : Infinity} />}
    </Reported>
  );
}

function perCall(value: number | undefined): string {
  if (!value) return "";
  return value >= 1 ? `${ms(value)} ms` : value >= 1e-3 ? `${ms(value * 1e3)} µs` : `${ms(value * 1e6)} ns`;
}

export function HeavyView(): JSX.Element {
  const { about } = useProfile();
  const [order, setOrder] = useState("self");
  const sortedBy = (key: string, text: string): Omit<Column<unknown>, "cell"> => ({
    heading: (
      <button class="plain" onClick={() => setOrder(key)}>
        {text}
      </button>
    ),
    class: "number",
    isSorted: order === key,
  });
  return (
    <Reported parameters={{ sort: order, top: MOST_ROWS }}>
      {({ functions, function_count }) => (
        <div class="panel padded">
          <Table
            class="functions"
            label="Heaviest functions"
            rows={functions}
            columns={[
              { ...sortedBy("self", "Self"), cell: (row) => share(row.self_pct) },
              { ...sortedBy("total", "Total"), cell: (row) => share(row.total_pct) },
              { cell: (row) => <Bar to={order === "total" ? row.total_pct : row.self_pct} /> },
              about.has_counts && { ...sortedBy("calls", "Calls"), cell: (row) => (row.calls ? count(row.calls) : "") },
              about.has_counts && {
                heading: "Per call",
                class: "number",
                cell: (row) => perCall(row.total_ms_per_call),
              },
              { heading: "Code", class: "faint", cell: (row) => row.kind },
              { heading: "Function", ...FUNCTION_COLUMN },
            ]}
          />
          {function_count > functions.length && (
            <Empty>And {count(function_count - functions.length)} lighter ones.</Empty>
          )}
        </div>
      )}
    </Reported>
  );
}

export function SlowestView(): JSX.Element {
  const { choose } = useProfile();
  return (
    <Reported parameters={{ slowest: true, top: MOST_ROWS }}>
      {({ slowest }) => (
        <div class="panel padded">
          <p>{slowest?.explanation}</p>
          <p>
            {slowest?.frames.map((frame) => (
              <button key={frame} class="badge" onClick={() => choose({ frame, time: undefined, view: undefined })}>
                frame {frame}
              </button>
            ))}
          </p>
          <Table
            class="functions"
            label="What slow frames add"
            rows={slowest?.functions ?? []}
            columns={[
              { heading: "Extra ms", class: "number", cell: (row) => ms(row.extra_ms) },
              { heading: "Slow", class: "number", cell: (row) => ms(row.slow_ms) },
              { heading: "Usual", class: "number", cell: (row) => ms(row.usual_ms) },
              { heading: "Function", ...FUNCTION_COLUMN },
            ]}
          />
        </div>
      )}
    </Reported>
  );
}
