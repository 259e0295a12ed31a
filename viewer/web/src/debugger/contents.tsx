// What one texture, renderbuffer or buffer holds after the selected call.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { scalars, size } from "../format";
import { switchInUrl, textInUrl, useRoute } from "../route";
import { Check, Field, PAGE_ROWS, Pager, Select, Toolbar, type Choice } from "../ui/controls";
import { Notes, Shown } from "../ui/states";
import { Table } from "../ui/table";
import type { BufferRows, Resource, Texels } from "./answers";
import { useCapture, useQuestion } from "./capture";
import { ImageView, LookControls, lookOf, Numbers, Save } from "./image_view";
import { DrawLink, Joined, Link, NO_OBJECT } from "./links";
import type { Point } from "./zoom";

const FACES = ["+x", "-x", "+y", "-y", "+z", "-z"];

function Draws({ verb, draws }: { verb: string; draws?: number[] }): JSX.Element | null {
  return draws?.length ? (
    <p class="faint">
      {verb} by draws <Joined items={draws} show={(draw) => <DrawLink draw={draw}>{draw}</DrawLink>} />
    </p>
  ) : null;
}

function Heading({ id, resource }: { id: string; resource?: Resource }): JSX.Element {
  return (
    <div class="padded">
      <p class="spread">
        <span>
          <b>{resource?.text ?? id}</b>{" "}
          <span class="faint">{resource && `${resource.format ?? ""} ${size(resource.bytes)}`}</span>{" "}
          <Link to={{ list: "Calls", of: id, search: undefined }}>calls</Link>
        </span>
        <Link to={NO_OBJECT} title="Escape">
          Back to the picture
        </Link>
      </p>
      <Draws verb="Written" draws={resource?.written_by} />
      <Draws verb="Read" draws={resource?.read_by} />
    </div>
  );
}

function PartControls({ resource }: { resource: Resource }): JSX.Element {
  const { levels = [], aspects = [], faces = 1, layers = 1 } = resource;
  const sizes = levels.map((one): Choice => [String(one.level), `level ${one.level}, ${one.width}×${one.height}`]);
  return (
    <>
      {levels.length > 1 && <Select label="Level" choices={sizes} {...textInUrl("level", String(levels[0]?.level))} />}
      {layers > 1 && <Field label="Layer" title={`Layer, from 0 to ${layers - 1}`} size={4} {...textInUrl("layer")} />}
      {faces > 1 && <Select label="Face" choices={FACES} {...textInUrl("face", "+x")} />}
      {aspects.length > 1 && <Select label="Aspect" choices={aspects} {...textInUrl("aspect", "depth")} />}
    </>
  );
}

function ImageContents({ id }: { id: string }): JSX.Element {
  const route = useRoute();
  const { level, layer, face, aspect, flip } = route;
  const [picked, setPicked] = useState<Point>();
  const part = { ...useCapture().place, object: id, level, layer, face, aspect, flip };
  const asked = useQuestion<Texels>("resource", { ...part, ...lookOf(route) });
  const name = id.replace(":", "-");
  return (
    <>
      <Heading id={id} resource={asked.answer?.resource} />
      <Toolbar>
        {asked.answer && <PartControls resource={asked.answer.resource} />}
        <LookControls />
        <Check label="Flip" title="Put row 0 at the top" {...switchInUrl("flip")} />
        <span class="spacer" />
        <Save question="resource" parameters={{ ...part, ...lookOf(route), alpha: true }} name={`${name}.png`} />
        <Save question="resource" parameters={{ ...part, format: "exr" }} name={`${name}.exr`} />
      </Toolbar>
      <Shown asked={asked} doing="Reading the contents">
        {(image) => (
          <>
            <Notes notes={image.notes} />
            <ImageView
              question="resource"
              parameters={part}
              picture={image}
              alt={image.resource.text}
              picked={picked}
              onPick={setPicked}
            >
              values from ({scalars(image.min)}) to ({scalars(image.max)})
            </ImageView>
          </>
        )}
      </Shown>
    </>
  );
}

function BufferContents({ id }: { id: string }): JSX.Element {
  const [first, setFirst] = useState(0);
  const [types, setTypes] = useState("");
  const whole = { ...useCapture().place, object: id, as: types };
  const asked = useQuestion<BufferRows>("resource", { ...whole, first, count: PAGE_ROWS });
  return (
    <>
      <Heading id={id} resource={asked.answer?.resource} />
      <Toolbar>
        <Field
          label="Columns, such as vec3,ubyte4n"
          size={24}
          value={types}
          onChange={(text) => (setTypes(text), setFirst(0))}
        />
        <Pager value={first} total={asked.answer?.row_count ?? 0} onChange={setFirst} />
        <span class="spacer" />
        <Save question="resource" parameters={{ ...whole, format: "csv" }} name={`${id.replace(":", "-")}.csv`} />
      </Toolbar>
      <Shown asked={asked} doing="Reading the contents">
        {({ notes, columns = [], rows = [] }) => (
          <div class="panel" tabIndex={0}>
            <Notes notes={notes} />
            <Table
              class="data"
              rows={rows}
              columns={[
                { heading: "Byte", class: "faint", cell: (row) => row.offset },
                ...columns.map(({ name, type }, index) => ({
                  heading: <span title={type}>{name}</span>,
                  cell: (row: (typeof rows)[number]) => <Numbers values={row.values[index]} />,
                })),
              ]}
            />
          </div>
        )}
      </Shown>
    </>
  );
}

export function ContentsView({ id }: { id: string }): JSX.Element {
  return id.startsWith("buffer") ? <BufferContents key={id} id={id} /> : <ImageContents key={id} id={id} />;
}
