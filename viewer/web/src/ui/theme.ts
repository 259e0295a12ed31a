// Light or dark: the system's choice, until the user makes their own.
import { Store } from "../store";

type Theme = "light" | "dark";

const system = matchMedia("(prefers-color-scheme: dark)");
const theme = new Store<Theme>("light");

function apply(): void {
  theme.set((localStorage.getItem("theme") as Theme | null) ?? (system.matches ? "dark" : "light"));
  document.documentElement.dataset.theme = theme.value;
}

system.addEventListener("change", apply);
apply();

export function switchTheme(): void {
  localStorage.setItem("theme", theme.value === "dark" ? "light" : "dark");
  apply();
}

/** A canvas needs this, since it must be drawn again when the theme changes. */
export function useTheme(): Theme {
  return theme.use();
}

export function color(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
