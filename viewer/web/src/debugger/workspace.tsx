// The debugger's three panes, and the scrubber above them.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { address } from "../api";
import { useAnswer, type Asked } from "../asking";
import { baseName, clamp, counted } from "../format";
import { change, currentRoute, numberAt, textInUrl, useRoute } from "../route";
import { Tabs } from "../ui/controls";
import { useDiagnosis } from "../ui/diagnosis";
import { Header } from "../ui/header";
import { useKeys } from "../ui/keys";
import { Splitter } from "../ui/splitter";
import { Empty, LossNotice, Shown } from "../ui/states";
import type { Leaf, Outline, Picture, Times, Verification } from "./answers";
import { CallList } from "./call_list";
import { atCall, PictureFirst, select, selectNeighbour, useCapture, useQuestion } from "./capture";
import { ContentsView } from "./contents";
import { NO_OBJECT } from "./links";
import { AboutPanel, TrustBadge } from "./panels/about";
import { LintPanel } from "./panels/lint";
import { MeshPanel } from "./panels/mesh";
import { PixelPanel } from "./panels/pixel";
import { ResourcesPanel } from "./panels/resources";
import { ShadersPanel } from "./panels/shaders";
import { StatePanel } from "./panels/state";
import { TimePanel } from "./panels/time";
import { WhyPanel } from "./panels/why";
import { pictureParameters, PictureView } from "./picture";
import { Scrubber } from "./scrubber";
import { Selection } from "./selection";
import { Tree } from "./tree";

const TIMING_S = 2;
const SHOWING_MS = 50;
const TABS = ["State", "Shaders", "Resources", "Mesh", "Pixel", "Why", "Lint", "Time", "Info"];
const KEYS: [string, string][] = [
  ["← →", "The previous or next draw"],
  ["Home, End", "The first draw, or the frame’s end"],
  ["[ ]", "The previous or next frame"],
  ["↑ ↓", "In a list, the previous or next row"],
  ["Enter, -", "In the tree, show a draw’s calls, or fold its pass"],
  ["/", "Search the calls"],
  ["+ - 0 1", "In a picture or mesh: zoom in, out, to fit, to full size"],
  ["h j k l", "Move the picked pixel (by 10 with Shift), or turn the mesh"],
  ["Escape", "Go from a texture or buffer back to the picture"],
  ["Ctrl+Enter", "In the editor, apply the shader"],
];

interface Props {
  path: string;
  outline: Asked<Outline>;
  leaves: Leaf[];
}

/** Becomes true once the answer has come, and stays so. */
function useSettled({ answer, failure }: Asked<unknown>): boolean {
  const settled = useRef(false);
  return (settled.current ||= (answer ?? failure) !== undefined);
}

/** True while the picture is awaited and a little after, since a software driver would take the cores from the browser. */
function useUntilShown({ answer, waiting }: Asked<Picture>): boolean {
  const [shown, setShown] = useState<Picture>();
  useEffect(() => {
    const timer = setTimeout(() => setShown(answer), SHOWING_MS);
    return () => clearTimeout(timer);
  }, [answer]);
  return waiting || shown !== answer;
}

function useStepping(leaves: Leaf[], goToFrame: (step: number) => void): void {
  const draws = useMemo(() => leaves.filter((leaf) => leaf.draw !== undefined).map((leaf) => leaf.call), [leaves]);
  const step = (direction: 1 | -1) => (event: KeyboardEvent) =>
    // The call comes from the URL, since keys may come faster than the page is rendered.
    selectNeighbour(draws, numberAt(currentRoute(), "call"), direction, event);
  const stepOrScroll = (direction: 1 | -1) => (event: KeyboardEvent) => {
    const panel = (event.target as Element).closest(".panel");
    if (panel) panel.scrollBy(0, 40 * direction);
    else step(direction)(event);
  };
  useKeys({
    ArrowRight: step(1),
    ArrowLeft: step(-1),
    ArrowDown: stepOrScroll(1),
    ArrowUp: stepOrScroll(-1),
    Home: () => select(draws[0]),
    End: () => goToFrame(0),
    "[": () => goToFrame(-1),
    "]": () => goToFrame(1),
  });
}

export function Workspace({ path, outline, leaves }: Props): JSX.Element {
  const route = useRoute();
  const capture = useCapture();
  const { info, frame, call, selected, place } = capture;
  const search = useRef<HTMLInputElement>(null);
  const [left, setLeft] = useState(Math.min(380, innerWidth * 0.24));
  const [right, setRight] = useState(Math.max(460, innerWidth * 0.32));
  const isDraw = selected?.draw !== undefined;
  const tab = route.tab ?? "State";

  // The picture comes first, then the timing. Verification comes last, because it would disturb the timing.
  const picture = useQuestion<Picture>("picture", route.object ? undefined : pictureParameters(route, place, isDraw));
  const isPictureFirst = useUntilShown(picture);
  const mayTime = useSettled(picture) || route.object !== undefined;
  const times = useQuestion<Times>("time", mayTime ? { frame, seconds: TIMING_S } : undefined, true);
  const verification = useAnswer<Verification>(useSettled(times) ? address(`${capture.route}/verify`) : undefined, {
    cancels: true,
  });
  const diagnosing = useDiagnosis(capture.route);
  const costs = useMemo(
    () =>
      new Map([...(times.answer?.draws ?? []), ...(times.answer?.others ?? [])].map((one) => [one.call, one.gpu_ms])),
    [times.answer],
  );

  const tree = useMemo(() => {
    const root = outline.answer?.frames[0];
    return root?.children.length ? (
      <Tree key={root.first_call} frame={root} costs={costs} />
    ) : (
      <Empty>This frame draws nothing.</Empty>
    );
  }, [outline.answer, costs]);

  const lastFrame = info.first_frame + info.frame_count - 1;
  const showFrame = (to: number): void =>
    change({
      ...atCall(undefined),
      until: undefined,
      frame: info.frame_count > 1 && clamp(to, info.first_frame, lastFrame),
    });
  useStepping(leaves, (step) => showFrame(frame + step));
  useKeys({ "/": () => search.current?.select() });
  useKeys(route.object ? { Escape: () => change(NO_OBJECT) } : {});

  const needsDraw = <Empty>Select a draw in the list, or press → for the first.</Empty>;
  const panels: Record<string, JSX.Element> = {
    State: call === undefined ? needsDraw : <StatePanel call={call} />,
    Shaders: call === undefined ? needsDraw : <ShadersPanel call={call} />,
    Resources: <ResourcesPanel />,
    Mesh: isDraw ? <MeshPanel call={selected.call} /> : needsDraw,
    Pixel: <PixelPanel />,
    Why: <WhyPanel />,
    Lint: <LintPanel />,
    Time: <TimePanel times={times} diagnosing={diagnosing} />,
    Info: <AboutPanel verification={verification} />,
  };
  return (
    <>
      <Header title={baseName(path)} keys={KEYS}>
        {info.frame_count > 1 && (
          <label>
            Frame{" "}
            <input
              type="number"
              min={info.first_frame}
              max={lastFrame}
              value={frame}
              onChange={(event) => showFrame(event.currentTarget.valueAsNumber || 0)}
            />{" "}
            <span class="faint">of {`${info.first_frame} to ${lastFrame}`}</span>
          </label>
        )}
        <span class="faint fact">
          {counted(info.draw_count, "draw")}, {counted(info.call_count, "call")}
        </span>
        <TrustBadge info={info} verification={verification.answer} />
      </Header>
      <LossNotice />
      <Scrubber leaves={leaves} costs={costs} times={times} />
      <PictureFirst.Provider value={isPictureFirst}>
        <main class="debugger">
          <nav style={{ width: left }}>
            <div class="list-head">
              <Tabs label="List" choices={["Draws", "Calls"]} {...textInUrl("list", "Draws")} />
              <input
                ref={search}
                type="search"
                placeholder="Search calls"
                aria-label="Search calls"
                value={route.search ?? ""}
                onInput={({ currentTarget: { value } }) =>
                  change({ search: value, list: "Calls" }, route.search !== undefined)
                }
              />
            </div>
            {route.list === "Calls" ? (
              <CallList />
            ) : (
              <Shown asked={outline} doing="Reading the frame">
                {() => tree}
              </Shown>
            )}
          </nav>
          <Splitter label="Width of the list" width={left} side={1} onChange={setLeft} />
          <section class="stage">
            <Selection />
            {route.object ? <ContentsView id={route.object} /> : <PictureView asked={picture} />}
          </section>
          <Splitter label="Width of the inspector" width={right} side={-1} onChange={setRight} />
          <aside style={{ width: right }}>
            <Tabs label="Inspector" value={tab} choices={TABS} onChange={(tab) => change({ tab })} />
            <div class="shown" role="tabpanel" aria-label={tab}>
              {Object.hasOwn(panels, tab) && panels[tab]}
            </div>
          </aside>
        </main>
      </PictureFirst.Provider>
    </>
  );
}
