// The selection. It lives in the URL's fragment, so that Back, reloading and links all work.
import { toTexts, type Parameters } from "./api";
import { Store } from "./store";

export type Route = Readonly<Record<string, string | undefined>>;

// Browsers ignore a page that changes its history at the rate of a held key.
const SETTLE_MS = 150;

const current = new Store(fromLocation());
let pendingWrite: number | undefined;

function fromLocation(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function cancelWrite(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
}

function write(): void {
  cancelWrite();
  history.replaceState(null, "", hrefOf(current.value));
}

addEventListener("popstate", () => {
  cancelWrite();
  current.set(fromLocation());
});

export function hrefOf(route: Parameters): string {
  return `#${new URLSearchParams(toTexts(route)).toString()}`;
}

export function currentRoute(): Route {
  return current.value;
}

/** With `replace`, Back skips the selection that this one follows. */
export function open(route: Parameters, replace = false): void {
  if (hrefOf(route) === hrefOf(current.value)) return;
  if (replace) {
    cancelWrite();
    pendingWrite = window.setTimeout(write, SETTLE_MS);
  } else {
    if (pendingWrite !== undefined) write();
    history.pushState(null, "", hrefOf(route));
  }
  current.set(toTexts(route));
}

export function change(changes: Parameters, replace = false): void {
  open({ ...current.value, ...changes }, replace);
}

export function useRoute(): Route {
  return current.use();
}

interface Binding<T> {
  value: T;
  onChange: (value: T) => void;
}

/** The props of a control whose text is kept in the URL under this name. */
export function textInUrl(name: string, fallback = "", replace = false): Binding<string> {
  return { value: current.value[name] ?? fallback, onChange: (text) => change({ [name]: text }, replace) };
}

/** The same for a checkbox. */
export function switchInUrl(name: string, replace = false): Binding<boolean> {
  return { value: current.value[name] !== undefined, onChange: (isOn) => change({ [name]: isOn }, replace) };
}

export function numberAt(route: Route, name: string): number | undefined {
  const text = route[name];
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : undefined;
}
