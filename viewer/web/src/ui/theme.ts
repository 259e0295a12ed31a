// Light or dark: the system's choice, until the user makes their own.
import { useEffect, useState } from "preact/hooks";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set<(theme: Theme) => void>();

function chosen(): Theme {
  return (localStorage.getItem("theme") as Theme | null) ?? (system.matches ? "dark" : "light");
}

function apply(): void {
  document.documentElement.dataset.theme = chosen();
  for (const listener of listeners) listener(chosen());
}

system.addEventListener("change", apply);
apply();

export function switchTheme(): void {
  localStorage.setItem("theme", chosen() === "dark" ? "light" : "dark");
  apply();
}

/** For what is drawn on a canvas, and so must be drawn again. */
export function useTheme(): Theme {
  const [theme, setTheme] = useState(chosen);
  useEffect(() => {
    listeners.add(setTheme);
    return () => listeners.delete(setTheme);
  }, []);
  return theme;
}

export function color(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
