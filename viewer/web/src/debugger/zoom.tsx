// A picture that can be zoomed and panned, and whose pixels can be pointed at.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../format";
import { drag, useSize } from "../ui/canvas";
import { BlobImage } from "../ui/image";
import { onKeys } from "../ui/keys";

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are the pixel in the middle of the pane. */
type Camera = Point & { scale: number };

const MOST_SCALE = 128;
const CLICK_SLACK = 4;
const MARGIN = 16;

interface Props {
  blob: Blob;
  width: number;
  height: number;
  alt: string;
  picked?: Point;
  onPoint: (pixel?: Point) => void;
  onPick: (pixel: Point, replace: boolean) => void;
}

export function Zoom({ blob, width, height, alt, picked, onPoint, onPick }: Props): JSX.Element {
  const pane = useRef<HTMLDivElement>(null);
  const room = useSize(pane);
  const [chosen, setCamera] = useState<Camera>();
  const dragged = useRef(false);
  useLayoutEffect(() => setCamera(undefined), [width, height]);
  const fit = Math.min((room.width - MARGIN) / width, (room.height - MARGIN) / height, MOST_SCALE);
  const camera = chosen ?? { x: width / 2, y: height / 2, scale: Math.max(0.001, fit) };

  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left = 0, top = 0 } = pane.current?.getBoundingClientRect() ?? {};
    return {
      x: camera.x + (clientX - left - room.width / 2) / camera.scale,
      y: camera.y + (clientY - top - room.height / 2) / camera.scale,
    };
  };
  const pixelAt = ({ x, y }: Point): Point | undefined =>
    x >= 0 && y >= 0 && x < width && y < height ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
  const zoomAround = ({ x, y }: Point, factor: number): void => {
    const scale = clamp(camera.scale * factor, Math.min(1, fit) / 2, MOST_SCALE);
    setCamera({
      x: x + ((camera.x - x) * camera.scale) / scale,
      y: y + ((camera.y - y) * camera.scale) / scale,
      scale,
    });
  };
  const pan = (event: PointerEvent): void => {
    dragged.current = false;
    drag(event, (x, y) => {
      dragged.current ||= Math.hypot(x, y) > CLICK_SLACK;
      if (dragged.current) setCamera({ ...camera, x: camera.x - x / camera.scale, y: camera.y - y / camera.scale });
    });
  };
  const nudge = (x: number, y: number) => (event: KeyboardEvent) => {
    const from = picked ?? camera;
    const far = event.shiftKey ? 10 : 1;
    const to = pixelAt({ x: from.x + x * far, y: from.y + y * far });
    if (to) onPick(to, true);
    if (to && chosen) setCamera({ ...chosen, ...to });
  };
  const keys = {
    "+": () => zoomAround(picked ?? camera, 2),
    "-": () => zoomAround(picked ?? camera, 0.5),
    "0": () => setCamera(undefined),
    "1": () => setCamera({ ...camera, scale: 1 }),
    h: nudge(-1, 0),
    j: nudge(0, 1),
    k: nudge(0, -1),
    l: nudge(1, 0),
  };
  const box = ({ x, y }: Point, across: number, down: number): JSX.CSSProperties => ({
    left: room.width / 2 + (x - camera.x) * camera.scale,
    top: room.height / 2 + (y - camera.y) * camera.scale,
    width: across * camera.scale,
    height: down * camera.scale,
    imageRendering: camera.scale >= 1 ? "pixelated" : "auto",
  });
  return (
    <div class="zoom">
      <div
        ref={pane}
        class="pane"
        tabIndex={0}
        onKeyDown={onKeys({ ...keys, H: keys.h, J: keys.j, K: keys.k, L: keys.l })}
        onWheel={(event) => (event.preventDefault(), zoomAround(pointOf(event), event.deltaY < 0 ? 1.25 : 0.8))}
        onPointerDown={pan}
        onPointerMove={(event) => onPoint(pixelAt(pointOf(event)))}
        onPointerLeave={() => onPoint(undefined)}
        onClick={(event) => {
          const pixel = pixelAt(pointOf(event));
          if (pixel && !dragged.current) onPick(pixel, false);
        }}
      >
        <BlobImage blob={blob} alt={alt} style={box({ x: 0, y: 0 }, width, height)} />
        {picked && pixelAt(picked) && <span class="picked" style={box(picked, 1, 1)} />}
      </div>
      <button title="Switch between fitted and full size" onClick={chosen ? keys["0"] : keys["1"]}>
        {Math.round(camera.scale * 100)}%
      </button>
    </div>
  );
}
