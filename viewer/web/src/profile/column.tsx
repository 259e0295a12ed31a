// One profile: its overview, filters and views.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SavedFile } from "../answers";
import { address } from "../api";
import { useAnswer } from "../asking";
import { baseName, percent, shortCommand } from "../format";
import { useRoute } from "../route";
import { ThreadsView } from "../threads/threads";
import { Check, Field, Select, Tabs, Toolbar } from "../ui/controls";
import { Splitter } from "../ui/splitter";
import { Notes, Shown } from "../ui/states";
import type { Overview } from "./answers";
import { FunctionPane } from "./function";
import { OverviewGraph } from "./overview";
import { HIDING, ProfileContext, scoped, threadName, useProfile } from "./profile";
import { FlameView, HeavyView, SlowestView, TreeView } from "./views";

const VIEWS: Record<string, () => JSX.Element> = {
  "Flame graph": () => <FlameView />,
  "Top down": () => <TreeView key="down" direction="top-down" />,
  "Bottom up": () => <TreeView key="up" direction="bottom-up" />,
  Heaviest: () => <HeavyView />,
  "Slow frames": () => <SlowestView />,
  Threads: () => <ThreadsView />,
};

function Filters({ overview }: { overview: Overview }): JSX.Element {
  const { chosen, choose } = useProfile();
  const threads = overview.threads.map((row): [string, string] => [
    String(row.tid),
    `${threadName(row)} ${percent(row.cpu_pct)}`,
  ]);
  return (
    <Toolbar>
      <Select
        label="Thread"
        value={chosen.thread ?? ""}
        choices={[["", "All threads"], ...threads]}
        onChange={(thread) => choose({ thread })}
      />
      <Field
        label="Seconds"
        title="A span such as 1.5-3"
        size={11}
        value={chosen.time ?? ""}
        onChange={(time) => choose({ time, frame: undefined })}
      />
      {overview.frame_count > 0 && (
        <Field
          label="Frames"
          title="A frame, or a range such as 10-20"
          value={chosen.frame ?? ""}
          onChange={(frame) => choose({ frame, time: undefined })}
        />
      )}
      <button disabled={!chosen.time && !chosen.frame} onClick={() => choose({ time: undefined, frame: undefined })}>
        Whole run
      </button>
      {Object.entries(HIDING).map(([key, label]) => (
        <Check
          key={key}
          label={label}
          value={chosen[key] !== undefined}
          onChange={(on) => choose({ [key]: on })}
          title="Charge its time to the callers"
        />
      ))}
    </Toolbar>
  );
}

function Views(): JSX.Element {
  const { about, chosen, choose } = useProfile();
  const [width, setWidth] = useState(520);
  const isOffered = (name: string): boolean =>
    name === "Threads" ? about.has_waits : name !== "Slow frames" || about.frame_count > 0;
  const names = Object.keys(VIEWS).filter(isOffered);
  const view = names.find((name) => name === chosen.view) ?? "Flame graph";
  return (
    <div class="profile-views">
      <section class="profile-view">
        <Tabs label="Views" value={view} choices={names} onChange={(name) => choose({ view: name })} />
        {VIEWS[view]?.()}
      </section>
      {chosen.function !== undefined && (
        <>
          <Splitter label="Width of the function's pane" width={width} side={-1} onChange={setWidth} />
          <FunctionPane width={width} />
        </>
      )}
    </div>
  );
}

export function Column({ file, prefix, close }: { file: SavedFile; prefix: string; close?: () => void }): JSX.Element {
  const route = `captures/${file.id}`;
  const scope = scoped(useRoute(), prefix);
  const asked = useAnswer<Overview>(address(`${route}/overview`, { thread: scope.chosen.thread }));
  return (
    <section class="profile" aria-label={baseName(file.path)}>
      <Shown asked={asked} doing="Reading the profile">
        {(overview) => (
          <ProfileContext.Provider value={{ route, about: overview, ...scope }}>
            <p class="spread profile-title">
              <span title={overview.command}>
                <b>{baseName(file.path)}</b> <span class="faint">{shortCommand(overview.command)}</span>
              </span>
              {close && <button onClick={close}>Close</button>}
            </p>
            <Notes notes={overview.cut_off ? ["the file was cut off; only its complete part is used"] : []} />
            <Notes notes={overview.warnings} />
            <OverviewGraph overview={overview} />
            <Filters overview={overview} />
            <Views />
          </ProfileContext.Provider>
        )}
      </Shown>
    </section>
  );
}
