// What the frame's picture and a texture's have in common: zoom, the choice of channels, and pixel values.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { download, type Answer, type Parameters } from "../api";
import { useAction } from "../asking";
import { scalars, type Scalar } from "../format";
import { switchInUrl, textInUrl, type Route } from "../route";
import { Check, Field, Select } from "../ui/controls";
import { Problem } from "../ui/states";
import type { Picture, PixelValues } from "./answers";
import { useCapture, useQuestion } from "./capture";
import { Zoom, type Point } from "./zoom";

export function lookOf({ channel, range, nan }: Route): Parameters {
  return { channel, range, nan };
}

export function LookControls(): JSX.Element {
  return (
    <>
      <Select label="Channel" choices={[["", "rgb"], "r", "g", "b", "a"]} {...textInUrl("channel")} />
      <Field
        label="Range"
        title="The values of black and white, such as 0,4, or auto"
        size={5}
        {...textInUrl("range")}
      />
      <Check label="NaN" title="Show NaN in red, +infinity in green and -infinity in blue" {...switchInUrl("nan")} />
    </>
  );
}

interface SaveProps {
  question: string;
  parameters: Parameters;
  name: string;
}

export function Save({ question, parameters, name }: SaveProps): JSX.Element {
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

/** Rounded numbers, with the exact ones as a tooltip. */
export function Numbers({ values }: { values?: Scalar[] | null }): JSX.Element {
  return <span title={values?.join(", ")}>{values !== undefined && scalars(values)}</span>;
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
  /** The parameters that choose the image, without those for its channel, range and NaN colours. */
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
