// The selection. It lives in the URL's fragment, so that Back, reloading and links all work.
import { useLayoutEffect, useState } from "preact/hooks";
import { toTexts, type Parameters } from "./api";

export type Route = Readonly<Record<string, string | undefined>>;

// Browsers ignore a page that changes its history at the rate of a held key.
const SETTLE_MS = 150;

const listeners = new Set<(route: Route) => void>();
let current = fromLocation();
let unwritten: number | undefined;

function fromLocation(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function announce(route: Route): void {
  current = route;
  for (const listener of listeners) listener(route);
}

function write(): void {
  clearTimeout(unwritten);
  unwritten = undefined;
  history.replaceState(null, "", hrefOf(current));
}

addEventListener("popstate", () => {
  clearTimeout(unwritten);
  unwritten = undefined;
  announce(fromLocation());
});

export function hrefOf(route: Parameters): string {
  return `#${new URLSearchParams(toTexts(route)).toString()}`;
}

export function currentRoute(): Route {
  return current;
}

/** With `replace`, Back skips the selection that this one follows. */
export function open(route: Parameters, replace = false): void {
  if (hrefOf(route) === hrefOf(current)) return;
  if (replace) {
    clearTimeout(unwritten);
    unwritten = window.setTimeout(write, SETTLE_MS);
  } else {
    if (unwritten !== undefined) write();
    history.pushState(null, "", hrefOf(route));
  }
  announce(toTexts(route));
}

export function change(changes: Parameters, replace = false): void {
  open({ ...current, ...changes }, replace);
}

export function useRoute(): Route {
  const [, setRoute] = useState(current);
  useLayoutEffect(() => {
    listeners.add(setRoute);
    setRoute(current);
    return () => listeners.delete(setRoute);
  }, []);
  return current;
}

export function numberAt(route: Route, name: string): number | undefined {
  const text = route[name];
  return text !== undefined && /^\d+$/.test(text) ? Number(text) : undefined;
}
