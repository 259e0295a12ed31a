// A call tree whose branches open and close.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { LongList, withToggled } from "../ui/long_list";
import type { Branch } from "./answers";
import { FunctionName, share } from "./labels";
import { useProfile } from "./profile";

const INDENT = 12;
const DEEPEST_INDENT = 40;

interface Line {
  branch: Branch;
  isOpen?: boolean;
}

export function Tree({ branches, opensFromPct }: { branches: Branch[]; opensFromPct: number }): JSX.Element {
  const { choose } = useProfile();
  const [toggled, setToggled] = useState<ReadonlySet<Branch>>(new Set());
  const [current, setCurrent] = useState<Branch>();
  const lines = useMemo(() => {
    let hiddenBelow = Infinity;
    return branches.flatMap((branch, index): Line[] => {
      if (branch.depth > hiddenBelow) return [];
      const hasChildren = (branches[index + 1]?.depth ?? 0) > branch.depth;
      const isOpen = branch.total_pct >= opensFromPct !== toggled.has(branch);
      hiddenBelow = isOpen ? Infinity : branch.depth;
      return [{ branch, isOpen: hasChildren ? isOpen : undefined }];
    });
  }, [branches, toggled]);
  const index = lines.findIndex(({ branch }) => branch === current);
  const line = lines[index];
  const toggle = ({ branch }: Line): void => setToggled(withToggled(toggled, branch));
  const select = (to: Line | undefined): void => {
    if (!to) return;
    setCurrent(to.branch);
    choose({ function: to.branch.id, lines: undefined }, true);
  };
  const parent = (): Line | undefined =>
    lines.slice(0, index).findLast(({ branch }) => branch.depth < (current?.depth ?? 0));
  const keys = {
    ArrowDown: () => select(lines[index + 1]),
    ArrowUp: () => select(lines[index - 1]),
    ArrowRight: () => (line?.isOpen === false ? toggle(line) : select(lines[index + 1])),
    ArrowLeft: () => (line?.isOpen ? toggle(line) : select(parent())),
    Enter: () => line && toggle(line),
  };
  return (
    <>
      <div class="row faint">
        <span class="share">Total</span>
        <span class="share">Self</span>
      </div>
      <LongList label="Call tree" role="tree" length={lines.length} current={index} keys={keys}>
        {(at) => {
          const own = lines[at];
          if (!own) return null;
          const { branch, isOpen } = own;
          return (
            <div
              key={at}
              class="row"
              role="treeitem"
              aria-level={branch.depth + 1}
              aria-expanded={isOpen}
              aria-selected={at === index}
              onClick={() => select(own)}
            >
              <span class="share">{share(branch.total_pct)}</span>
              <span class="share">{share(branch.self_pct)}</span>
              <span
                class="twist"
                style={{ marginLeft: Math.min(branch.depth, DEEPEST_INDENT) * INDENT }}
                onClick={() => toggle(own)}
              >
                {isOpen === undefined ? "" : isOpen ? "▾" : "▸"}
              </span>
              <FunctionName row={branch} />
            </div>
          );
        }}
      </LongList>
    </>
  );
}
