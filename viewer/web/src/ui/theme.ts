// Light or dark: the system's choice, until the user makes their own.
import { useLayoutEffect, useState } from "preact/hooks";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<(theme: Theme) => void>();
let current: Theme;

function apply(): void {
  current = (localStorage.getItem("theme") as Theme | null) ?? (system.matches ? "dark" : "light");
  document.documentElement.dataset.theme = current;
  for (const listener of listeners) listener(current);
}

system.addEventListener("change", apply);
apply();

export function switchTheme(): void {
  localStorage.setItem("theme", current === "dark" ? "light" : "dark");
  apply();
}

/** For what is drawn on a canvas, and so must be drawn again. */
export function useTheme(): Theme {
  const [, setTheme] = useState(current);
  useLayoutEffect(() => {
    listeners.add(setTheme);
    return () => listeners.delete(setTheme);
  }, []);
  return current;
}

export function color(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
