import type { JSX } from "preact";
import { clamp } from "../format";
import { drag } from "./canvas";
import { onKeys } from "./keys";

const LEAST_WIDTH = 160;
const KEY_STEP = 24;

interface Props {
  label: string;
  width: number;
  /** 1 if the pane lies to the left, -1 if to the right. */
  side: 1 | -1;
  onChange: (width: number) => void;
}

export function Splitter({ label, width, side, onChange }: Props): JSX.Element {
  const move = (distance: number): void => onChange(clamp(width + side * distance, LEAST_WIDTH, innerWidth * 0.6));
  return (
    <div
      class="splitter"
      role="separator"
      aria-orientation="vertical"
      aria-label={label}
      aria-valuenow={Math.round(width)}
      tabIndex={0}
      onPointerDown={(event) => drag(event, move)}
      onKeyDown={onKeys({ ArrowLeft: () => move(-KEY_STEP), ArrowRight: () => move(KEY_STEP) })}
    />
  );
}
