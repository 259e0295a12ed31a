// What the frame's picture and a texture's have in common: zoom, the choice of channels, and pixel values.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { download, type Answer, type Parameters } from "../api";
import { useAction } from "../asking";
import { scalars } from "../format";
import { change, useRoute, type Route } from "../route";
import { Check, Field, Select } from "../ui/controls";
import { Problem } from "../ui/states";
import type { Picture, PixelValues } from "./answers";
import { useCapture, useQuestion } from "./capture";
import { Zoom, type Point } from "./zoom";

export function lookOf({ channel, range, nan }: Route): Parameters {
  return { channel, range, nan };
}

export function LookControls(): JSX.Element {
  const { channel = "", range = "", nan } = useRoute();
  return (
    <>
      <Select
        label="Channel"
        value={channel}
        choices={[["", "rgb"], "r", "g", "b", "a"]}
        onChange={(channel) => change({ channel })}
      />
      <Field
        label="Range"
        title="Black and white, such as 0,4; or auto"
        size={5}
        value={range}
        onChange={(range) => change({ range })}
      />
      <Check
        label="NaN"
        title="NaN red, infinity green, minus infinity blue"
        value={nan !== undefined}
        onChange={(nan) => change({ nan })}
      />
    </>
  );
}

export function Save({
  question,
  parameters,
  name,
}: {
  question: string;
  parameters: Parameters;
  name: string;
}): JSX.Element {
  const { route } = useCapture();
  const action = useAction();
  return (
    <>
      <button
        title={`Save as ${name}`}
        onClick={() => action.run(() => download(`${route}/${question}`, parameters, name))}
      >
        {name.slice(name.lastIndexOf(".") + 1).toUpperCase()}
      </button>
      {action.failure && <Problem failure={action.failure} />}
    </>
  );
}

export function Values({ values: { color, depth, stencil } }: { values: PixelValues }): JSX.Element {
  const shade = color?.slice(0, 3).map((value) => `${100 * (Number(value) || 0)}%`);
  return (
    <span class="mono">
      {shade && <i class="swatch" style={{ background: `rgb(${shade.join(" ")})` }} />}
      {color && scalars(color)}
      {depth !== undefined && ` depth ${typeof depth === "number" ? Number(depth.toPrecision(7)) : String(depth)}`}
      {stencil !== undefined && ` stencil ${scalars(stencil)}`}
    </span>
  );
}

interface Props {
  question: string;
  /** Those that choose the image, without its look. */
  parameters: Parameters;
  picture: Answer<Omit<Picture, "buffer">>;
  alt: string;
  picked?: Point;
  onPick: (pixel: Point, replace: boolean) => void;
  children: ComponentChildren;
}

export function ImageView({ question, parameters, picture, alt, picked, onPick, children }: Props): JSX.Element {
  const [pointed, setPointed] = useState<Point>();
  const { attachment, width, height } = picture;
  const pixel = pointed ?? (picked && picked.x < width && picked.y < height ? picked : undefined);
  const at = useQuestion<Picture>(question, pixel && { ...parameters, ...pixel, size: 0 }).answer?.at;
  return (
    <>
      {attachment && <Zoom blob={attachment} {...{ width, height, alt, picked, onPick }} onPoint={setPointed} />}
      <div class="readout">
        <p>
          {width}×{height} {children}
          {picture.range && `, shown from ${scalars(picture.range[0])} to ${scalars(picture.range[1])}`}
          {picture.approximate && <span class="warning"> approximate</span>}
        </p>
        <p aria-label="Pixel value">
          {at ? `${at.x}, ${at.y}: ` : <span class="faint">Point at a pixel for its value.</span>}
          {at && <Values values={{ ...at, color: at.color ?? at.value }} />}
        </p>
      </div>
    </>
  );
}
