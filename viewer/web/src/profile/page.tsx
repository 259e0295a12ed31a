// Profiles, one or several side by side.
import type { JSX } from "preact";
import type { SavedFile } from "../answers";
import { baseName } from "../format";
import { change, open, useRoute } from "../route";
import { Select } from "../ui/controls";
import { Header } from "../ui/header";
import { Column } from "./column";

const KEYS: [string, string][] = [
  ["Drag", "On the graph at the top: choose a span. In the source: add up lines"],
  ["Double click", "In the flame graph: zoom in"],
  ["Arrows", "Move in the flame graph and the trees; Enter zooms or opens"],
  ["Wheel, + and -", "Zoom the threads' timeline; drag or ← → moves it"],
];

function OtherFile(props: { label: string; files: SavedFile[]; onChange: (id: string) => void }): JSX.Element | null {
  const choices = props.files.map(({ id, path }): [string, string] => [String(id), path]);
  if (choices.length === 0) return null;
  return (
    <Select label={props.label} value="" choices={[["", `${props.label}…`], ...choices]} onChange={props.onChange} />
  );
}

export function ProfilePage({ file, files }: { file: SavedFile; files: SavedFile[] }): JSX.Element {
  const url = useRoute();
  const others = files.filter(({ id, kind }) => kind === "profile" && id !== file.id);
  const beside = others.filter(({ id }) => url.beside?.split(",").includes(String(id)));
  const showBeside = (ids: (string | number)[]): void => change({ beside: ids.join() });
  const without = (closed?: SavedFile): number[] => beside.filter((other) => other !== closed).map(({ id }) => id);
  return (
    <>
      <Header title={baseName(file.path)} keys={KEYS}>
        <OtherFile
          label="Open beside"
          files={others.filter((other) => !beside.includes(other))}
          onChange={(id) => showBeside([...without(), id])}
        />
        <OtherFile label="Compare with" files={others} onChange={(id) => open({ before: file.id, after: id })} />
      </Header>
      <main class={beside.length ? "profiles several" : "profiles"}>
        <Column file={file} prefix="" />
        {beside.map((other) => (
          <Column key={other.id} file={other} prefix={`${other.id}.`} close={() => showBeside(without(other))} />
        ))}
      </main>
    </>
  );
}
