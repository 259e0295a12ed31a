// Opens a capture, and works out from the URL what is selected in it.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { EditResult } from "../answers";
import { address, get, post } from "../api";
import { useAnswer } from "../asking";
import { baseName } from "../format";
import { numberAt, useRoute } from "../route";
import { Header } from "../ui/header";
import { Empty, Shown } from "../ui/states";
import type { Calls, Edit, Edits, Info, Outline } from "./answers";
import { CaptureContext, select, type Capture } from "./capture";
import { leavesOf } from "./tree";
import { Workspace } from "./workspace";

function useEdits(route: string): Pick<Capture, "edits" | "version" | "setEdits"> {
  const [state, setState] = useState<{ edits: Edit[]; version: number }>({ edits: [], version: 0 });
  useEffect(() => {
    get<Edits>(`${route}/edits`).then(
      ({ edits }) => edits.length && setState({ edits, version: 0 }),
      () => undefined, // every other pane says that the viewer has gone
    );
  }, []);
  const setEdits = async (edits: Edit[]): Promise<EditResult> => {
    const result = await post<EditResult>(`${route}/edits`, { edits });
    if (result.applied) setState(({ version }) => ({ edits, version: version + 1 }));
    return result;
  };
  return { ...state, setEdits };
}

function Opened({ route, path, info }: { route: string; path: string; info: Info }): JSX.Element {
  const url = useRoute();
  const [call, draw] = [numberAt(url, "call"), numberAt(url, "draw")];
  const frame = useRef(info.first_frame);
  if (call === undefined && draw === undefined) frame.current = numberAt(url, "frame") ?? frame.current;

  // Links that know only a draw's number are turned into its call.
  const ofDraw = useAnswer<Calls>(
    draw === undefined ? undefined : address(`${route}/calls`, { draws: true, first: draw, count: 1 }),
  );
  useLayoutEffect(() => {
    if (ofDraw.answer && !ofDraw.waiting) select(ofDraw.answer.calls[0]?.call, true);
  }, [ofDraw.answer]);

  const known = useRef<ReadonlyMap<number, Calls["calls"][number]>>(new Map());
  const isKnown = call === undefined || known.current.has(call);
  const fetched = useAnswer<Calls>(isKnown ? undefined : address(`${route}/calls`, { first: call, count: 1 })).answer
    ?.calls[0];
  const selected = fetched?.call === call ? fetched : known.current.get(call ?? -1);
  frame.current = selected?.frame ?? frame.current;

  const outline = useAnswer<Outline>(address(`${route}/outline`, { frame: frame.current }));
  const leaves = useMemo(() => outline.answer?.frames.flatMap(leavesOf) ?? [], [outline.answer]);
  known.current = useMemo(() => new Map(leaves.map((leaf) => [leaf.call, leaf])), [leaves]);

  const place = call === undefined ? { frame: frame.current } : { call };
  return (
    <CaptureContext.Provider value={{ route, info, frame: frame.current, call, selected, place, ...useEdits(route) }}>
      <Workspace path={path} outline={outline} leaves={leaves} />
    </CaptureContext.Provider>
  );
}

export function Debugger({ id, path }: { id: number; path: string }): JSX.Element {
  const route = `captures/${id}`;
  const asked = useAnswer<Info>(address(`${route}/info`));
  if (asked.answer?.call_count) return <Opened route={route} path={path} info={asked.answer} />;
  return (
    <>
      <Header title={baseName(path)} />
      <Shown asked={asked} doing="Opening the capture">
        {() => <Empty>This file holds no GL calls. Take a frame with glspy capture.</Empty>}
      </Shown>
    </>
  );
}
