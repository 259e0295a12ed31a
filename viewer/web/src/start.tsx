// The start page: running programs and saved files.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Programs, SavedFile } from "./answers";
import { asFailure, get, type Failure } from "./api";
import { useRepeat } from "./asking";
import { ms, shortCommand, size } from "./format";
import { hrefOf, open } from "./route";
import { Header } from "./ui/header";
import { Empty, Problem, Waiting } from "./ui/states";
import { Table } from "./ui/table";

function StartedProgram({ list: { started, programs } }: { list: Programs }): JSX.Element | null {
  if (!started || programs.some((program) => program.started)) return null;
  return started.ended ? (
    <p class="notice" role="status">
      {shortCommand(started.command)} has ended with status {started.status}. Its output is in the terminal.
    </p>
  ) : (
    <Waiting doing={`Waiting for ${shortCommand(started.command)} to draw with OpenGL ES`} />
  );
}

function stateOf({ paused, drawing }: Programs["programs"][number]): string {
  return paused ? "paused" : drawing === null ? "unknown" : drawing ? "drawing" : "not drawing";
}

function ProgramTable({ programs }: Pick<Programs, "programs">): JSX.Element {
  if (programs.length === 0)
    return (
      <Empty>
        None of your programs is drawing under glspy. Start one with <code>glspy run -- ./game</code>, and it appears
        here.
      </Empty>
    );
  return (
    <Table
      rows={programs}
      columns={[
        {
          heading: "Program",
          class: "wraps",
          cell: ({ pid, command }) => <a href={hrefOf({ pid })}>{shortCommand(command)}</a>,
        },
        { heading: "Process", class: "number", cell: ({ pid }) => pid },
        { heading: "State", cell: stateOf },
        { heading: "Frame ms", class: "number", cell: ({ frame_ms }) => ms(frame_ms) },
        { heading: "Driver", class: "faint", cell: ({ renderer }) => renderer },
      ]}
    />
  );
}

function CompareLink({ before, files }: { before: SavedFile; files: SavedFile[] }): JSX.Element | null {
  const after = files.find(({ id, kind }) => kind === before.kind && id > before.id);
  return after ? (
    <a href={hrefOf({ before: before.id, after: after.id })} title={`Compare with ${after.path}, or another file`}>
      Compare
    </a>
  ) : null;
}

function savedAt({ modified }: SavedFile): string {
  return modified ? new Date(modified * 1000).toLocaleString() : "missing";
}

function FileTable({ files }: { files: SavedFile[] }): JSX.Element {
  if (files.length === 0)
    return (
      <Empty>
        None yet. Capture a frame from a program’s dashboard, or name files: <code>glspy view frame.glspy</code>.
      </Empty>
    );
  return (
    <Table
      rows={files}
      columns={[
        { heading: "File", class: "wraps", cell: ({ id, path }) => <a href={hrefOf({ file: id })}>{path}</a> },
        { heading: "Kind", cell: ({ kind }) => kind },
        { heading: "Size", class: "number", cell: ({ bytes }) => size(bytes) },
        { heading: "Saved", class: "faint", cell: savedAt },
        { cell: (file) => <CompareLink before={file} files={files} /> },
      ]}
    />
  );
}

/** With `follows`, it goes on to the dashboard of the started program once that draws. */
export function Start({ files, follows }: { files: SavedFile[]; follows: boolean }): JSX.Element {
  const [{ list, failure }, setState] = useState<{ list?: Programs; failure?: Failure }>({});
  const refresh = async (): Promise<void> => {
    try {
      const list = await get<Programs>("programs");
      const own = list.programs.find((program) => program.started && program.renderer !== undefined);
      if (follows && own && location.hash === "") open({ pid: own.pid }, true);
      setState({ list });
    } catch (cause) {
      setState({ failure: asFailure(cause) });
    }
  };
  useRepeat(refresh, follows ? 250 : 1000);
  return (
    <>
      <Header title="Programs and captures" />
      <main class="start">
        <h2>Running programs</h2>
        {failure && <Problem failure={failure} />}
        {list && <StartedProgram list={list} />}
        {list ? <ProgramTable programs={list.programs} /> : !failure && <Waiting doing="Looking for programs" />}
        <h2>Captures and profiles</h2>
        <FileTable files={files} />
      </main>
    </>
  );
}
