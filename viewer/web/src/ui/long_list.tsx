// A list of any length, of which only the rows in sight exist.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./canvas";
import { onKeys, type Keys } from "./keys";

const ROW_HEIGHT = 22;
const SPARE_ROWS = 12;
// Browsers cannot lay out a much taller element. In a longer list, the rows move further than the scroll bar says.
const TALLEST = 8_000_000;

interface Props {
  label: string;
  role: "tree" | "listbox";
  length: number;
  /** Brought into sight when it changes; -1 for none. */
  current: number;
  keys: Keys;
  children: (index: number) => ComponentChildren;
}

export function LongList({ label, role, length, current, keys, children }: Props): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const { height } = useSize(list);
  const [scrolled, setScrolled] = useState(0);
  const whole = length * ROW_HEIGHT;
  const laidOut = Math.min(whole, TALLEST);
  const ratio = whole > TALLEST ? (whole - height) / (laidOut - height) : 1;
  const top = Math.min(scrolled, Math.max(0, laidOut - height)) * ratio;

  useLayoutEffect(() => {
    const y = current * ROW_HEIGHT;
    if (!list.current || current < 0 || !height || (y >= top && y + ROW_HEIGHT <= top + height)) return;
    const isNear = y > top - 2 * ROW_HEIGHT && y < top + height + ROW_HEIGHT;
    list.current.scrollTop = (!isNear ? y - height / 2 : y < top ? y : y + ROW_HEIGHT - height) / ratio;
    setScrolled(list.current.scrollTop);
  }, [current, height]);

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(length, Math.ceil((top + height) / ROW_HEIGHT) + SPARE_ROWS);
  return (
    <div
      ref={list}
      class="long-list"
      role={role}
      aria-label={label}
      tabIndex={0}
      onKeyDown={onKeys(keys)}
      onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
    >
      <div style={{ height: laidOut }}>
        <div style={{ transform: `translateY(${first * ROW_HEIGHT - top + top / ratio}px)` }}>
          {Array.from({ length: Math.max(0, end - first) }, (_, offset) => children(first + offset))}
        </div>
      </div>
    </div>
  );
}

/** A copy of the set with the item added, or removed if it was there. For the open branches of a tree. */
export function withToggled<T>(set: ReadonlySet<T>, item: T): Set<T> {
  const copy = new Set(set);
  return copy.delete(item) ? copy : copy.add(item);
}
