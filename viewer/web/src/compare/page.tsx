// Two files, compared.
import type { JSX } from "preact";
import type { SavedFile } from "../answers";
import { address } from "../api";
import { useAnswer } from "../asking";
import { change, hrefOf, textInUrl } from "../route";
import { Select } from "../ui/controls";
import { Header } from "../ui/header";
import { Notes, Shown } from "../ui/states";
import { SIDES, type Captures, type Runs, type Side } from "./answers";
import { CapturesCompared } from "./captures";
import { RunsCompared } from "./runs";

export function ComparePage({ ids, files }: { ids: Record<Side, number>; files: SavedFile[] }): JSX.Element {
  const asked = useAnswer<Runs | Captures>(
    address(`captures/${ids.before}/with/${ids.after}/compare`, { tree: true }),
    { cancels: true },
  );
  const choices = files.map(({ id, path }): [string, string] => [String(id), path]);
  return (
    <>
      <Header title="Compare">
        {SIDES.map((side) => (
          <label key={side}>
            {side} <Select label={side} choices={choices} {...textInUrl(side)} />
          </label>
        ))}
        <button onClick={() => change({ before: ids.after, after: ids.before })}>Swap</button>
        {asked.answer?.kind === "runs" && <a href={hrefOf({ file: ids.before, beside: ids.after })}>Side by side</a>}
      </Header>
      <Shown asked={asked} doing="Comparing">
        {(answer) => (
          <>
            <Notes notes={answer.warnings} />
            {answer.kind === "runs" ? <RunsCompared answer={answer} /> : <CapturesCompared answer={answer} ids={ids} />}
          </>
        )}
      </Shown>
    </>
  );
}
