// Small labelled controls.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clamp, count } from "../format";
import { onKeys } from "./keys";

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  disabled?: boolean;
  title?: string;
}

/** A value, or a value and its text. */
export type Choice = string | [string, string];

function pairOf(choice: Choice): [string, string] {
  return typeof choice === "string" ? [choice, choice] : choice;
}

export function Select({ label, choices, onChange, ...rest }: Control<string> & { choices: Choice[] }): JSX.Element {
  return (
    <select aria-label={label} title={label} onChange={(event) => onChange(event.currentTarget.value)} {...rest}>
      {choices.map(pairOf).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Check({ label, value, onChange, disabled, title }: Control<boolean>): JSX.Element {
  return (
    <label title={title}>
      <input type="checkbox" checked={value} disabled={disabled} onChange={() => onChange(!value)} /> {label}
    </label>
  );
}

/** Reports its text when the user presses Enter or leaves it. */
export function Field({ label, value, onChange, title, size = 8 }: Control<string> & { size?: number }): JSX.Element {
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  return (
    <input
      aria-label={label}
      placeholder={label}
      title={title ?? label}
      size={size}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function Tabs({ label, value, onChange, choices }: Control<string> & { choices: string[] }): JSX.Element {
  const move = (step: number) => (event: KeyboardEvent) => {
    const index = (choices.indexOf(value) + step + choices.length) % choices.length;
    onChange(choices[index] ?? value);
    (event.currentTarget as HTMLElement).querySelectorAll("button")[index]?.focus();
  };
  return (
    <div
      class="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={onKeys({ ArrowLeft: move(-1), ArrowRight: move(1) })}
    >
      {choices.map((choice) => (
        <button
          key={choice}
          role="tab"
          aria-selected={choice === value}
          tabIndex={choice === value ? 0 : -1}
          onClick={() => onChange(choice)}
        >
          {choice}
        </button>
      ))}
    </div>
  );
}

export const PAGE_ROWS = 100;

export function Pager({ value, total, onChange }: Omit<Control<number>, "label"> & { total: number }): JSX.Element {
  return (
    <span class="pager">
      <button aria-label="Earlier rows" disabled={value === 0} onClick={() => onChange(Math.max(0, value - PAGE_ROWS))}>
        ‹
      </button>
      <Field label="First row" size={5} value={String(value)} onChange={(text) => onChange(parseInt(text) || 0)} />
      of {count(total)}
      <button aria-label="Later rows" disabled={value + PAGE_ROWS >= total} onClick={() => onChange(value + PAGE_ROWS)}>
        ›
      </button>
    </span>
  );
}

export function Toolbar({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="toolbar">{children}</div>;
}

/** A bar that is filled up to a percentage. */
export function Bar({ to }: { to: number }): JSX.Element {
  return (
    <span class="bar">
      <i style={{ width: `${clamp(to, 0, 100)}%` }} />
    </span>
  );
}
