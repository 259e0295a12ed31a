// The frame as a tree of groups, passes, draws and the calls that lead up to each.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { counted, ms } from "../format";
import { LongList, withToggled } from "../ui/long_list";
import type { Branch, Leaf } from "./answers";
import { CallRow, INDENT } from "./call_row";
import { selectNeighbour, useCapture } from "./capture";
import { usePages } from "./pages";

type Row = { depth: number } & ({ branch: Branch; key: string } | { leaf?: Leaf; call: number });

export function leavesOf(node: Branch | Leaf): Leaf[] {
  return "children" in node ? node.children.flatMap(leavesOf) : [node];
}

/** Branches start open and leaves closed; `toggled` has the keys of those that are not. */
function flatten(frame: Branch, toggled: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  let next = frame.first_call;
  const visit = (node: Branch | Leaf, depth: number): void => {
    if ("children" in node) {
      const key = `${node.kind} ${node.first_call}`;
      rows.push({ branch: node, key, depth });
      if (toggled.has(key)) next = (leavesOf(node).at(-1)?.call ?? next - 1) + 1;
      else for (const child of node.children) visit(child, depth + 1);
      return;
    }
    if (toggled.has(String(node.call))) for (; next < node.call; next++) rows.push({ call: next, depth: depth + 1 });
    rows.push({ leaf: node, call: node.call, depth });
    next = node.call + 1;
  };
  for (const child of frame.children) visit(child, 0);
  return rows;
}

function branchesAround(node: Branch | Leaf, call: number): string[] {
  if (!("children" in node) || call < node.first_call || call > node.last_call) return [];
  return [`${node.kind} ${node.first_call}`, ...node.children.flatMap((child) => branchesAround(child, call))];
}

export function Tree({ frame, costs }: { frame: Branch; costs: ReadonlyMap<number, number> }): JSX.Element {
  const { call } = useCapture();
  const pages = usePages({});
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => flatten(frame, toggled), [frame, toggled]);
  const current = rows.findIndex((row) => "call" in row && row.call === call);

  const toggle = (key: string): void => setToggled(withToggled(toggled, key));
  useLayoutEffect(() => {
    const around = call === undefined ? [] : branchesAround(frame, call);
    if (around.some((key) => toggled.has(key)))
      setToggled(new Set([...toggled].filter((key) => !around.includes(key))));
  }, [call]);

  const move = (step: 1 | -1) => (event: KeyboardEvent) => {
    const calls = rows.flatMap((row) => ("call" in row ? [row.call] : []));
    selectNeighbour(calls, call, step, event);
  };
  const foldAround = (): void => toggle(branchesAround(frame, call ?? -1).at(-1) ?? "");
  const keys = { ArrowDown: move(1), ArrowUp: move(-1), Enter: () => toggle(String(call)), "-": foldAround };

  const showRow = (index: number): JSX.Element | undefined => {
    const row = rows[index];
    if (!row) return undefined;
    if ("branch" in row) {
      const { name, target, draws, width, height } = row.branch;
      return (
        <div
          key={row.key}
          class="row branch"
          role="treeitem"
          aria-expanded={!toggled.has(row.key)}
          title={`${name ?? target}, ${counted(draws, "draw")}`}
          style={{ paddingLeft: row.depth * INDENT }}
          onClick={() => toggle(row.key)}
        >
          <span class="twist">{toggled.has(row.key) ? "▸" : "▾"}</span>
          <span class="title">{name ?? target}</span>
          <span class="cost">{width && `${width}×${height}`}</span>
        </div>
      );
    }
    const key = String(row.call);
    const twist = row.leaf && (
      <span title="The calls that lead up to it" onClick={() => toggle(key)}>
        {toggled.has(key) ? "▴" : "▸"}
      </span>
    );
    const cost = costs.has(row.call) ? ms(costs.get(row.call)) : undefined;
    return (
      <CallRow
        key={key}
        role="treeitem"
        call={row.leaf ?? pages.at(row.call)}
        depth={row.depth}
        twist={twist}
        cost={cost}
      />
    );
  };
  return (
    <LongList label="Draws" role="tree" length={rows.length} current={current} keys={keys}>
      {showRow}
    </LongList>
  );
}
