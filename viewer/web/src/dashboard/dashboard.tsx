// A running program: its times, and the controls that steer it.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Live, Session } from "../answers";
import { get, post } from "../api";
import { useAction, useRepeat } from "../asking";
import { shortCommand } from "../format";
import { change, open, switchInUrl, textInUrl, useRoute } from "../route";
import { Check, Field, Select, Tabs } from "../ui/controls";
import { DiagnosisView, useDiagnosis } from "../ui/diagnosis";
import { Header } from "../ui/header";
import { BlobImage } from "../ui/image";
import { useKeys } from "../ui/keys";
import { Empty, Problem, Waiting } from "../ui/states";
import { Changes, Counters, Histogram, Percentiles } from "./figures";
import { Graph } from "./graph";
import { useLive } from "./live";
import { Shaders } from "./shaders";

const PREVIEW_SIZE = 480;
const PREVIEW_REST_MS = 400;
const SILENCE_S = 3;
const USUAL_BUDGET_MS = 16.7;
const PACES_MS = [0, 50, 250, 1000];
const KEYS: [string, string][] = [
  ["p", "Pause or resume"],
  ["s", "Step one frame"],
  ["d", "Diagnose"],
  ["c", "Capture a frame and open it"],
  ["1 to 0", "Switch an override"],
];

function isSilent(live: Live): boolean {
  return live.silent_s > SILENCE_S + live.pace_ms / 1000;
}

function Condition({ live }: { live: Live }): JSX.Element | null {
  if (live.ended)
    return (
      <p class="notice" role="status">
        The program has ended; these are its last frames. <a href="#start=1">See the other programs.</a>
      </p>
    );
  return isSilent(live) ? (
    <p class="notice" role="status">
      The program has not finished a frame for {Math.round(live.silent_s)} s. The controls work again once it draws.
    </p>
  ) : null;
}

export function Dashboard({ pid, overrides }: { pid: number } & Pick<Session, "overrides">): JSX.Element {
  const route = useRoute();
  const { live, failure, order } = useLive(pid);
  const diagnosing = useDiagnosis(`programs/${pid}`);
  const action = useAction();
  const [picture, setPicture] = useState<Blob>();
  const budgetMs = Number(route.budget) > 0 ? Number(route.budget) : USUAL_BUDGET_MS;
  const tab = route.tab === "Shaders" ? route.tab : "Diagnosis";
  const previews = route.preview !== undefined;
  // Anything else that we did to the program would disturb the experiments.
  const locked = !live || live.ended || diagnosing.startedAt !== undefined;

  const showPicture = ({ attachment }: { attachment?: Blob }): void => attachment && setPicture(attachment);
  const refreshPicture = (): Promise<void> =>
    get(`programs/${pid}/preview`, { size: PREVIEW_SIZE }).then(showPicture, () => undefined);
  useRepeat(refreshPicture, PREVIEW_REST_MS, previews && !locked && !live.paused);

  const act = (work: () => Promise<unknown>) => (): void => {
    if (!locked && !action.busy) action.run(work);
  };
  const step = act(() => order("step", { size: previews && PREVIEW_SIZE }).then(showPicture));
  const togglePause = live?.paused ? act(() => order("resume")) : previews ? step : act(() => order("pause"));
  const capture = act(async () => open({ file: (await post<{ id: number }>(`programs/${pid}/capture`)).id }));
  const diagnose = act(async () => {
    if (live?.paused) await order("resume");
    if (live?.pace_ms) await order("pace", { ms: 0 });
    change({ tab: undefined }, true);
    diagnosing.start();
  });
  const toggle = (name: string): (() => void) =>
    act(() => {
      const active = live?.overrides ?? [];
      return order("overrides", {
        names: (active.includes(name) ? active.filter((other) => other !== name) : [...active, name]).join(),
      });
    });
  useKeys({
    p: togglePause,
    s: step,
    c: capture,
    d: diagnose,
    ...Object.fromEntries(overrides.map(({ name }, index) => [(index + 1) % 10, toggle(name)])),
  });

  return (
    <>
      <Header title={live ? shortCommand(live.command) : `Process ${pid}`} keys={KEYS}>
        <span class="faint fact">{live?.renderer}</span>
        <span class="spacer" />
        <span class="faint" role="status">
          {live?.paused && !live.ended && `Paused before frame ${live.frame}`}
        </span>
        <button disabled={locked} onClick={togglePause}>
          {live?.paused ? "Resume" : "Pause"}
        </button>
        <button disabled={locked} onClick={step}>
          Step
        </button>
        <Select
          label="Speed"
          disabled={locked}
          value={String(live?.pace_ms ?? 0)}
          choices={[...new Set([...PACES_MS, live?.pace_ms ?? 0])].map((ms) => [
            String(ms),
            ms ? `Wait ${ms} ms a frame` : "Full speed",
          ])}
          onChange={(ms) => act(() => order("pace", { ms }))()}
        />
        <button disabled={locked} onClick={diagnose}>
          Diagnose
        </button>
        <button class="primary" disabled={locked} onClick={capture}>
          Capture
        </button>
      </Header>
      {failure && <Problem failure={failure} />}
      {action.failure && <Problem failure={action.failure} />}
      {live ? <Condition live={live} /> : !failure && <Waiting doing="Connecting to the program" />}
      {live && (
        <main class="dashboard">
          <div class="times">
            <Graph frames={live.frames} marks={live.marks} budgetMs={budgetMs} />
            <div class="figures">
              <Percentiles live={live} fps={live.ended || isSilent(live) ? 0 : live.fps} />
              <Histogram histogram={live.histogram} budgetMs={budgetMs} />
              <Counters live={live} />
            </div>
            <Tabs label="Tools" value={tab} choices={["Diagnosis", "Shaders"]} onChange={(tab) => change({ tab })} />
            <div class={tab === "Shaders" ? "panel" : "panel padded"} role="tabpanel">
              {tab === "Shaders" ? <Shaders pid={pid} /> : <DiagnosisView diagnosing={diagnosing} />}
              {tab === "Diagnosis" && !(diagnosing.startedAt ?? diagnosing.answer) && (
                <Empty>
                  Diagnose runs experiments on the program for up to 30 s, and names what limits its frames.
                </Empty>
              )}
            </div>
          </div>
          <aside>
            <div class="preview">
              {previews && picture ? (
                <BlobImage blob={picture} alt="The program’s picture" />
              ) : (
                <Empty>
                  {!previews
                    ? "The preview is off: it slows the program."
                    : live.paused
                      ? "Step to see a picture."
                      : "Waiting for a frame…"}
                </Empty>
              )}
            </div>
            <p class="spread">
              <Check label="Preview" {...switchInUrl("preview", true)} />
              <span>
                Budget{" "}
                <Field label="Budget in ms" size={4} {...textInUrl("budget", "", true)} value={String(budgetMs)} /> ms
              </span>
            </p>
            <h3>Overrides</h3>
            <div class="overrides">
              {overrides.map(({ name, description }) => (
                <Check
                  key={name}
                  label={name}
                  title={description}
                  disabled={locked}
                  value={live.overrides.includes(name)}
                  onChange={toggle(name)}
                />
              ))}
            </div>
            <p class="note">
              What the program reads back or saves of an overridden picture stays wrong afterwards.
              {live.draws_left_alone > 0 &&
                ` Draws left alone because later frames depend on them: ${String(live.draws_left_alone)}.`}
            </p>
            {(live.draws_overridden ?? live.program) && (
              <p class="note">glspy ctl has limited these overrides to some of the draws.</p>
            )}
            <Changes marks={live.marks} />
          </aside>
        </main>
      )}
    </>
  );
}
