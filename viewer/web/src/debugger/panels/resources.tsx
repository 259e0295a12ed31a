// A gallery of the images, and a list of the buffers.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../../api";
import { size } from "../../format";
import { switchInUrl, useRoute } from "../../route";
import { Check, Toolbar } from "../../ui/controls";
import { BlobImage } from "../../ui/image";
import { Empty, Notes, Shown } from "../../ui/states";
import { Table } from "../../ui/table";
import type { Resource, Resources } from "../answers";
import { useCapture, useQuestion } from "../capture";
import { Link, NO_OBJECT, ObjectLink } from "../links";

const THUMBNAIL_SIZE = 128;

// One at a time, so that the picture never waits behind a whole gallery.
let queue: Promise<unknown> = Promise.resolve();

function Thumbnail({ resource }: { resource: Resource }): JSX.Element {
  const { route, place, version } = useCapture();
  const frame = useRef<HTMLDivElement>(null);
  const [picture, setPicture] = useState<Blob | "none">();
  useEffect(() => {
    let wanted = true;
    const fetchPicture = async (): Promise<void> => {
      if (!wanted) return;
      const answer = await get(`${route}/resource`, { ...place, object: resource.id, size: THUMBNAIL_SIZE }).catch(
        () => undefined,
      );
      if (wanted) setPicture(answer?.attachment ?? "none");
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      queue = queue.then(fetchPicture);
    });
    if (frame.current) observer.observe(frame.current);
    return () => {
      wanted = false;
      observer.disconnect();
    };
  }, [place.call, place.frame, version]);
  return (
    <Link
      to={{ ...NO_OBJECT, object: resource.id }}
      title={`${resource.text}, ${resource.format}, ${size(resource.bytes)}`}
    >
      <div class="thumbnail" ref={frame}>
        {picture === "none" ? "no picture" : picture && <BlobImage blob={picture} alt="" />}
      </div>
      <div>{resource.text}</div>
      <div class="faint">
        {resource.width}×{resource.height} {resource.format?.replace("GL_", "")}
      </div>
    </Link>
  );
}

function Catalog({ resources, notes }: Resources): JSX.Element {
  const images = resources.filter(({ type }) => type !== "buffer");
  return (
    <div class="panel padded">
      {resources.length === 0 && <Empty>There are no textures, renderbuffers or buffers here.</Empty>}
      <div class="gallery">
        {images.map((resource) => (
          <Thumbnail key={resource.id} resource={resource} />
        ))}
      </div>
      <Table
        rows={resources.filter(({ type }) => type === "buffer")}
        columns={[
          { class: "wraps", cell: (buffer) => <ObjectLink {...buffer} /> },
          { class: "number", cell: (buffer) => size(buffer.bytes) },
        ]}
      />
      <Notes notes={notes} />
    </div>
  );
}

export function ResourcesPanel(): JSX.Element {
  const { place, call } = useCapture();
  const used = useRoute().used !== undefined && call !== undefined;
  const asked = useQuestion<Resources>("resources", { ...place, used });
  return (
    <>
      <Toolbar>
        <Check
          label="Only what this call uses"
          disabled={call === undefined}
          {...switchInUrl("used", true)}
          value={used}
        />
        <span class="spacer" />
        <span class="faint">{asked.answer && size(asked.answer.total_bytes)}</span>
      </Toolbar>
      <Shown asked={asked} doing="Listing the resources">
        {(answer) => <Catalog {...answer} />}
      </Shown>
    </>
  );
}
