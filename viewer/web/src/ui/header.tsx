import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { hrefOf } from "../route";
import { useKeys } from "./keys";
import { Table } from "./table";
import { switchTheme, useTheme } from "./theme";

interface Props {
  title: string;
  /** The view's keys, and what each does. */
  keys?: [string, string][];
  children?: ComponentChildren;
}

export function Header({ title, keys = [], children }: Props): JSX.Element {
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = (): void => help.current?.showModal();
  const theme = useTheme();
  const allKeys = [...keys, ["t", "Switch between the light and dark theme"], ["?", "Show this list"]];
  useKeys({ "?": showHelp, t: switchTheme });
  useEffect(() => {
    document.title = `${title} – glspy`;
  }, [title]);
  return (
    <header>
      <a class="brand" href={hrefOf({ start: true })} title="Programs and captures">
        glspy
      </a>
      <h1 title={title}>{title}</h1>
      {children}
      <span class="spacer" />
      <button onClick={switchTheme}>{theme === "dark" ? "Light" : "Dark"}</button>
      <button onClick={showHelp}>Keys</button>
      <dialog ref={help} aria-label="Keys">
        <Table rows={allKeys} columns={[{ cell: ([key]) => <kbd>{key}</kbd> }, { cell: ([, meaning]) => meaning }]} />
        <button onClick={() => help.current?.close()}>Close</button>
      </dialog>
    </header>
  );
}
