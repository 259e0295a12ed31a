// Functions and shares as the profile's views show them.
import type { JSX } from "preact";
import { baseName } from "../format";
import type { Named } from "./answers";
import { useProfile } from "./profile";

export function share(pct: number): string {
  return pct > 0 ? `${pct.toFixed(1)}%` : "";
}

export function placeOf({ name, file, line, module }: Named): string {
  return file
    ? `${baseName(file)}:${line}`
    : name.startsWith(module) || (name[0] === "[" && module[0] === "[")
      ? ""
      : module;
}

export function Legend({ items }: { items: [color: string, text: string][] }): JSX.Element {
  return (
    <>
      {items.map(([name, text]) => (
        <span key={name} class="faint ink">
          <i class="swatch" style={{ background: `var(--${name})` }} />
          {text}
        </span>
      ))}
    </>
  );
}

export function Kind({ row }: { row: Named }): JSX.Element {
  return <i class="swatch" style={{ background: `var(--${row.kind})` }} title={`${row.kind} code`} />;
}

/** A cell that opens the function's pane. */
export function FunctionCell({ row }: { row: Named & { id: number } }): JSX.Element {
  const { choose } = useProfile();
  return (
    <td class="name" title={row.name}>
      <Kind row={row} />
      <button class="plain" onClick={() => choose({ function: row.id, lines: undefined })}>
        {row.name}
      </button>{" "}
      <span class="faint">{placeOf(row)}</span>
    </td>
  );
}
