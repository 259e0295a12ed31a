// A table that is described by its columns, so that each heading stands beside the code of its cells.
import type { ComponentChildren, JSX } from "preact";

export interface Column<T> {
  heading?: ComponentChildren;
  /** The class of its cells. "number" also aligns the heading. */
  class?: string;
  isSorted?: boolean;
  cell: (row: T) => ComponentChildren;
}

interface Props<T> {
  label?: string;
  class?: string;
  rows: T[];
  /** A column that is `false` is left out. */
  columns: (Column<T> | false)[];
  rowProps?: (row: T) => JSX.IntrinsicElements["tr"];
}

/** Rows without a `table` around them, for a table of several parts. */
export function Rows<T>({ rows, columns, rowProps }: Props<T>): JSX.Element {
  const shown = columns.filter((column) => column !== false);
  const headings = shown.map(({ heading, class: style, isSorted }) => (
    <th class={style?.includes("number") ? "number" : ""} aria-sort={isSorted ? "descending" : undefined}>
      {heading}
    </th>
  ));
  const cells = (row: T): JSX.Element[] => shown.map((column) => <td class={column.class}>{column.cell(row)}</td>);
  return (
    <>
      {shown.some(({ heading }) => heading) && <tr>{headings}</tr>}
      {rows.map((row) => (
        <tr {...rowProps?.(row)}>{cells(row)}</tr>
      ))}
    </>
  );
}

export function Table<T>(props: Props<T>): JSX.Element {
  return (
    <table class={props.class} aria-label={props.label}>
      <Rows {...props} />
    </table>
  );
}
