// What happened to the picked pixel. The history ends at the call where the pixel was picked, and stays the same
// while the user visits the draws in it.
import type { JSX } from "preact";
import { useRoute } from "../../route";
import { Empty, Shown } from "../../ui/states";
import type { Pixel } from "../answers";
import { useCapture, useQuestion } from "../capture";
import { Values } from "../image_view";
import { CallLink, Joined, ObjectLink } from "../links";
import { pickedPixel } from "../picture";

function Event({ event }: { event: Pixel["history"][number] }): JSX.Element {
  const { call, draw, name, result, conclusive, after, sources = [] } = event;
  return (
    <div class="item" aria-current={call === useCapture().call}>
      <p class="spread">
        <CallLink call={call}>
          {draw === null ? `call ${call}` : `draw ${draw}`} {name}
        </CallLink>
        <span class={result === "passed" ? "good" : "bad"}>
          {result === "passed" ? result : `stopped: ${result}`}
          {!conclusive && ", inconclusive"}
        </span>
      </p>
      {after && result === "passed" && <Values values={after} />}
      {sources.length > 0 && (
        <p class="faint">
          Read{" "}
          <Joined
            items={sources}
            show={({ object, name, id, call }) => [
              <ObjectLink type={object} name={name} id={id} text={`${object} ${name}`} />,
              " from ",
              <CallLink call={call} />,
            ]}
          />
        </p>
      )}
    </div>
  );
}

export function PixelPanel(): JSX.Element {
  const route = useRoute();
  const { frame } = useCapture();
  const pixel = pickedPixel(route);
  const buffer = route.buffer?.startsWith("color") && route.buffer;
  const asked = useQuestion<Pixel>(
    "pixel",
    pixel && { ...pixel, buffer, ...(route.until ? { call: route.until } : { frame }) },
  );
  if (!pixel) return <Empty>Click a pixel of the picture to see every call that touched it.</Empty>;
  return (
    <Shown asked={asked} doing="Tracing the pixel">
      {({ history, value, approximate }) => (
        <div class="panel padded">
          <h3>
            Pixel {pixel.x}, {pixel.y} {route.until ? `up to call ${route.until}` : "at the frame’s end"}{" "}
            {approximate && <span class="warning">approximate</span>}
          </h3>
          <p>
            <Values values={value} />
          </p>
          {history.length === 0 && <Empty>No call of this frame covered it.</Empty>}
          {history.map((event) => (
            <Event key={event.call} event={event} />
          ))}
        </div>
      )}
    </Shown>
  );
}
