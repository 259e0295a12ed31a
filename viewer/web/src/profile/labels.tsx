// Functions and shares as the profile's views show them.
import type { JSX } from "preact";
import { baseName } from "../format";
import type { Column } from "../ui/table";
import type { Named } from "./answers";
import { useProfile } from "./profile";

export function share(pct: number): string {
  return pct > 0 ? `${pct.toFixed(1)}%` : "";
}

export function placeOf({ name, file, line, module }: Named): string {
  const repeatsName = name.startsWith(module) || (name[0] === "[" && module[0] === "[");
  return file ? `${baseName(file)}:${line}` : repeatsName ? "" : module;
}

/** `items` maps the name of each colour in theme.css to what it means. */
export function Legend({ items }: { items: Record<string, string> }): JSX.Element {
  return (
    <>
      {Object.entries(items).map(([name, text]) => (
        <span key={name} class="faint ink">
          <i class="swatch" style={{ background: `var(--${name})` }} />
          {text}
        </span>
      ))}
    </>
  );
}

/** With `onClick`, the name is a button. */
export function FunctionName({ row, onClick }: { row: Named; onClick?: () => void }): JSX.Element {
  const Name = onClick ? "button" : "span";
  return (
    <>
      <i class="swatch" style={{ background: `var(--${row.kind})` }} title={`${row.kind} code`} />
      <Name class="plain" title={row.name} onClick={onClick}>
        {row.name}
      </Name>{" "}
      <span class="faint">{placeOf(row)}</span>
    </>
  );
}

/** Opens the function's pane. */
export function FunctionLink({ row }: { row: Named & { id: number } }): JSX.Element {
  const { choose } = useProfile();
  return <FunctionName row={row} onClick={() => choose({ function: row.id, lines: undefined })} />;
}

export const FUNCTION_COLUMN: Column<Named & { id: number }> = {
  class: "name",
  cell: (row) => <FunctionLink row={row} />,
};
