// Hooks for what is sized and drawn by hand.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { color, useTheme } from "./theme";

export interface Size {
  width: number;
  height: number;
}

export function useSize(element: RefObject<HTMLElement>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    const measure = (): void => setSize({ width: node.clientWidth, height: node.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(node);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Draws in CSS pixels, whenever the size, the theme or one of `inputs` changes. */
export function useCanvas(
  draw: (context: CanvasRenderingContext2D, size: Size) => void,
  inputs: unknown[],
): RefObject<HTMLCanvasElement> {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.canvas.width = Math.round(size.width * devicePixelRatio);
    context.canvas.height = Math.round(size.height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    draw(context, size);
  }, [size, useTheme(), ...inputs]);
  return canvas;
}

const TICK_DISTANCE = 90;

/** Marks round numbers of seconds, just below `top`. */
export function drawTimeAxis(
  context: CanvasRenderingContext2D,
  [from, to]: [number, number],
  left: number,
  width: number,
  top: number,
): void {
  const least = ((to - from) * TICK_DISTANCE) / width;
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
  context.fillStyle = color("faint");
  for (let tick = Math.ceil(from / step); width > 0 && tick * step < to; tick++) {
    const x = left + ((tick * step - from) / (to - from)) * width;
    context.fillRect(x, top, 1, 5);
    context.fillText(`${(tick * step).toFixed(Math.max(0, -Math.floor(Math.log10(step) + 1e-9)))} s`, x + 3, top + 12);
  }
}

/** Follows the pointer until it is released. `move` gets the distance from the start. */
export function drag(start: PointerEvent, move: (x: number, y: number, event: PointerEvent) => void): void {
  const element = start.currentTarget as HTMLElement;
  const listener = (event: PointerEvent): void =>
    move(event.clientX - start.clientX, event.clientY - start.clientY, event);
  element.setPointerCapture(start.pointerId);
  element.addEventListener("pointermove", listener);
  element.addEventListener("lostpointercapture", () => element.removeEventListener("pointermove", listener), {
    once: true,
  });
}
