// The target after the selected call.
import type { JSX } from "preact";
import type { Parameters } from "../api";
import type { Asked } from "../asking";
import { count } from "../format";
import { change, numberAt, textInUrl, useRoute, type Route } from "../route";
import { Select, Toolbar } from "../ui/controls";
import { Empty, Notes, Shown } from "../ui/states";
import type { Picture } from "./answers";
import { useCapture } from "./capture";
import { ImageView, LookControls, lookOf, Save } from "./image_view";
import { Linked } from "./links";
import type { Point } from "./zoom";

const BUFFERS = ["color0", "color1", "color2", "color3", "color4", "color5", "color6", "color7", "depth", "stencil"];
const OVERLAYS = ["highlight", "wireframe", "changed", "depth-test", "stencil-test", "overdraw"];

export function pickedPixel(route: Route): Point | undefined {
  const [x, y] = [numberAt(route, "x"), numberAt(route, "y")];
  return x === undefined || y === undefined ? undefined : { x, y };
}

/** An overlay is about a draw, so other calls show none. */
export function pictureParameters(route: Route, place: Parameters, isDraw: boolean): Parameters {
  return { ...place, buffer: route.buffer, overlay: isDraw && route.overlay, ...lookOf(route) };
}

function Legend({ overlay }: Pick<Picture, "overlay">): JSX.Element | null {
  if (!overlay) return null;
  return (
    <p class="legend">
      {overlay.legend.map(({ color, meaning, pixels }) => (
        <span key={meaning}>
          <i class="swatch" style={{ background: color }} />
          {meaning} <span class="faint">{count(pixels)} px</span>
        </span>
      ))}
      {overlay.approximate && <span class="warning">approximate</span>}
    </p>
  );
}

export function PictureView({ asked }: { asked: Asked<Picture> }): JSX.Element {
  const route = useRoute();
  const { info, place, call, selected } = useCapture();
  const owner = selected && info.contexts.length > 1 ? `@${selected.context}` : "";
  const isDraw = selected?.draw !== undefined;
  const show = (picture: Picture): JSX.Element =>
    picture.skipped ? (
      <Empty>There is no picture here: {picture.skipped}.</Empty>
    ) : (
      <>
        <Notes notes={picture.warnings.concat(picture.renderer_note ?? [])} />
        <Legend overlay={picture.overlay} />
        <ImageView
          question="picture"
          parameters={{ ...place, buffer: route.buffer }}
          picture={picture}
          alt={picture.call === undefined ? "The frame’s picture" : `The picture after call ${picture.call}`}
          picked={pickedPixel(route)}
          onPick={(pixel, replace) => change({ ...pixel, tab: "Pixel", until: call }, replace)}
        >
          {picture.buffer} of{" "}
          {picture.framebuffer ? <Linked text={`framebuffer ${picture.framebuffer}${owner}`} /> : "the window"}
        </ImageView>
      </>
    );
  return (
    <>
      <Toolbar>
        <Select label="Buffer" choices={[["", "target"], ...BUFFERS]} {...textInUrl("buffer")} />
        <Select
          label="Overlay"
          disabled={!isDraw}
          choices={[["", "no overlay"], ...OVERLAYS]}
          {...textInUrl("overlay")}
        />
        <LookControls />
        <span class="spacer" />
        <Save
          question="picture"
          parameters={pictureParameters(route, place, isDraw)}
          name={call === undefined ? "frame.png" : `call-${call}.png`}
        />
      </Toolbar>
      <Shown asked={asked} doing="Replaying">
        {show}
      </Shown>
    </>
  );
}
