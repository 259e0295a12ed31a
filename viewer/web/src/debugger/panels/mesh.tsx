// The selected draw's vertices, before and after the vertex stage.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { counted } from "../../format";
import { textInUrl, useRoute } from "../../route";
import { PAGE_ROWS, Pager, Select, Toolbar } from "../../ui/controls";
import { Notes, Shown } from "../../ui/states";
import { Table, type Column } from "../../ui/table";
import type { Mesh } from "../answers";
import { useQuestion } from "../capture";
import { Numbers, Save } from "../image_view";
import { ModelView } from "./model";

const STAGES: [string, string][] = [
  ["input", "Input"],
  ["output", "After the vertex stage"],
  ["last", "After all stages"],
];

function VertexTable({ mesh }: { mesh: Mesh }): JSX.Element {
  const side = mesh.stage === "input" ? "inputs" : "outputs";
  const columns: Column<Mesh["rows"][number]>[] = [
    { heading: "Row", class: "faint", cell: ({ row }) => row },
    { heading: "Vertex", cell: ({ restart, vertex }) => (restart ? "restart" : vertex) },
  ];
  for (const [index, { name }] of mesh[side].entries())
    columns.push({ heading: name, cell: (row) => <Numbers values={row[side]?.[index]} /> });
  return <Table class="data" rows={mesh.rows} columns={columns} />;
}

export function MeshPanel({ call }: { call: number }): JSX.Element {
  const { vertices: stage = "input" } = useRoute();
  const [first, setFirst] = useState(0);
  useLayoutEffect(() => setFirst(0), [call, stage]);
  const table = useQuestion<Mesh>("mesh", { call, stage, first, count: PAGE_ROWS });
  const shape = useQuestion<Mesh>("mesh", { call, stage, format: "obj" });
  return (
    <>
      <Toolbar>
        <Select label="Vertices" choices={STAGES} {...textInUrl("vertices", "input", true)} />
        <span class="spacer" />
        <Save question="mesh" parameters={{ call, stage, format: "obj" }} name={`call-${call}.obj`} />
        <Save question="mesh" parameters={{ call, stage, format: "csv" }} name={`call-${call}.csv`} />
      </Toolbar>
      <Shown asked={shape} doing="Reading the vertices">
        {({ attachment, stage }) => attachment && <ModelView obj={attachment} inClipSpace={stage !== "input"} />}
      </Shown>
      <Shown asked={table} doing="Reading the vertices">
        {(mesh) => (
          <>
            <Toolbar>
              {mesh.mode}, {counted(mesh.primitives, "primitive")}
              <span class="spacer" />
              <Pager value={first} total={mesh.row_count} onChange={setFirst} />
            </Toolbar>
            <div class="panel" tabIndex={0}>
              <Notes notes={mesh.notes} />
              <VertexTable mesh={mesh} />
            </div>
          </>
        )}
      </Shown>
    </>
  );
}
