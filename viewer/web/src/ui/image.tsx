import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";

export function BlobImage({ blob, ...rest }: { blob: Blob } & JSX.IntrinsicElements["img"]): JSX.Element {
  const url = useMemo(() => URL.createObjectURL(blob), [blob]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img src={url} draggable={false} {...rest} />;
}
