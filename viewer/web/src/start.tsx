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

function ProgramTable({ programs }: Pick<Programs, "programs">): JSX.Element {
  if (programs.length === 0)
    return (
      <Empty>
        No program of yours draws under glspy. Start one with <code>glspy run -- ./game</code>, and it appears here.
      </Empty>
    );
  return (
    <table>
      <tr>
        <th>Program</th>
        <th class="number">Process</th>
        <th>State</th>
        <th class="number">Frame ms</th>
        <th>Driver</th>
      </tr>
      {programs.map((program) => (
        <tr key={program.pid}>
          <td class="wraps">
            <a href={hrefOf({ pid: program.pid })}>{shortCommand(program.command)}</a>
          </td>
          <td class="number">{program.pid}</td>
          <td>
            {program.paused
              ? "paused"
              : program.drawing === null
                ? "unknown"
                : program.drawing
                  ? "drawing"
                  : "not drawing"}
          </td>
          <td class="number">{ms(program.frame_ms)}</td>
          <td class="faint">{program.renderer}</td>
        </tr>
      ))}
    </table>
  );
}

function Comparing({ before, files }: { before: SavedFile; files: SavedFile[] }): JSX.Element | null {
  const after = files.find(({ id, kind }) => kind === before.kind && id > before.id);
  return after ? (
    <a
      href={hrefOf({ before: before.id, after: after.id })}
      title={`Compare with ${after.path}, or then with any other`}
    >
      Compare
    </a>
  ) : null;
}

function FileTable({ files }: { files: SavedFile[] }): JSX.Element {
  if (files.length === 0)
    return (
      <Empty>
        None yet. Capture a frame from a program’s dashboard, or name files: <code>glspy view frame.glspy</code>.
      </Empty>
    );
  return (
    <table>
      <tr>
        <th>File</th>
        <th>Holds</th>
        <th class="number">Size</th>
        <th>Saved</th>
        <th />
      </tr>
      {files.map((file) => (
        <tr key={file.id}>
          <td class="wraps">
            <a href={hrefOf({ file: file.id })}>{file.path}</a>
          </td>
          <td>{file.kind}</td>
          <td class="number">{size(file.bytes)}</td>
          <td class="faint">{file.modified ? new Date(file.modified * 1000).toLocaleString() : "missing"}</td>
          <td>
            <Comparing before={file} files={files} />
          </td>
        </tr>
      ))}
    </table>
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
