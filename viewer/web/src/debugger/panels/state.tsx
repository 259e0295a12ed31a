// The pipeline at the selected call, with what changed since the previous draw marked.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { textInUrl } from "../../route";
import { Select, Toolbar } from "../../ui/controls";
import { Empty, Shown } from "../../ui/states";
import type { State, StateValue } from "../answers";
import { useQuestion } from "../capture";
import { CallLink, ObjectLink } from "../links";

const FILTERS: Record<string, (value: StateValue) => boolean> = {
  "Set or changed": (value) => !value.default || "was" in value,
  Changed: (value) => "was" in value,
  All: () => true,
};

function ValueRow({ value }: { value: StateValue }): JSX.Element {
  const { name, text, object, was, set_by: setBy, origin } = value;
  return (
    <tr class={was === undefined ? "" : "changed"}>
      <td class="key">{name.replace(/^GL_/, "")}</td>
      <td class="value">
        {object ? <ObjectLink {...object} /> : (text ?? "none")}
        {typeof was === "string" && <div class="faint">was {was}</div>}
      </td>
      <td class="number faint" title={typeof setBy === "number" ? "The call that set it" : origin}>
        {typeof setBy === "number" ? <CallLink call={setBy}>{setBy}</CallLink> : origin === "edit" && origin}
      </td>
    </tr>
  );
}

export function StatePanel({ call }: { call: number }): JSX.Element {
  const filter = textInUrl("show", "Set or changed", true);
  const [search, setSearch] = useState("");
  const asked = useQuestion<State>("state", { call, diff: "previous", all: true });
  const passes = (value: StateValue): boolean =>
    search
      ? `${value.group ?? ""} ${value.name} ${value.text}`.toLowerCase().includes(search.trim().toLowerCase())
      : value.text !== null && (FILTERS[filter.value]?.(value) ?? true);
  const showStages = (state: State): JSX.Element => {
    const stages = state.stages.map(({ stage, values }) => ({ stage, values: values.filter(passes) }));
    if (stages.every(({ values }) => values.length === 0)) return <Empty>No value matches.</Empty>;
    return (
      <div class="panel" tabIndex={0}>
        {stages.map(({ stage, values }) => (
          <details key={stage} open hidden={values.length === 0}>
            <summary>{stage}</summary>
            <table class="state">
              {values.map((value, index) => [
                value.group && value.group !== values[index - 1]?.group && (
                  <tr>
                    <th colSpan={3}>{value.group}</th>
                  </tr>
                ),
                <ValueRow value={value} />,
              ])}
            </table>
          </details>
        ))}
      </div>
    );
  };
  const table = useMemo(() => asked.answer && showStages(asked.answer), [asked.answer, filter.value, search]);
  return (
    <>
      <Toolbar>
        <Select label="Values shown" choices={Object.keys(FILTERS)} {...filter} />
        <input
          type="search"
          size={12}
          placeholder="Filter"
          aria-label="Filter the state"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span class="changed faint">changed since the last draw</span>
      </Toolbar>
      <Shown asked={asked} doing="Reading the state">
        {() => table}
      </Shown>
    </>
  );
}
