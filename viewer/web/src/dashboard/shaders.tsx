// The shaders of a running program.
import type { JSX } from "preact";
import type { EditResult, LiveShaders } from "../answers";
import { address } from "../api";
import { useAnswer } from "../asking";
import { Editor } from "../editor/editor";
import { editLive, liveSource } from "../editor/live";
import { change, useRoute } from "../route";
import { Empty, Shown } from "../ui/states";

export function Shaders({ pid }: { pid: number }): JSX.Element {
  const asked = useAnswer<LiveShaders>(address(`programs/${pid}/shaders`));
  const route = useRoute();
  const show = ({ programs }: LiveShaders): JSX.Element => {
    const all = programs.flatMap(({ shaders, ...program }) =>
      shaders.map((one) => ({ ...program, ...one, id: `${program.group}.${program.program}.${one.stage}` })),
    );
    const chosen =
      all.find(({ id }) => id === route.shader) ?? all.findLast(({ stage }) => stage === "fragment") ?? all[0];
    if (!chosen) return <Empty>The program has linked no shaders from source.</Empty>;
    const shader = { pid, group: chosen.group, program: chosen.program, stage: chosen.stage };
    const apply = (source?: string): Promise<EditResult> => editLive(shader, source).finally(asked.retry);
    return (
      <div class="live-shaders">
        <select
          size={2}
          aria-label="Shader"
          value={chosen.id}
          onChange={(event) => change({ shader: event.currentTarget.value })}
        >
          {all.map(({ id, program, label, stage, edited }) => (
            <option key={id} value={id}>
              {`${program} ${label} ${stage}${edited ? " (edited)" : ""}`}
            </option>
          ))}
        </select>
        <Editor
          key={chosen.id}
          id={`process ${pid} ${chosen.id}`}
          source={chosen.source}
          isEdited={chosen.edited}
          targets={[{ label: "Apply to the program", apply }]}
          revert={async () => (chosen.edited && (await apply()), liveSource(shader))}
        />
      </div>
    );
  };
  return (
    <Shown asked={asked} doing="Asking the program for its shaders">
      {show}
    </Shown>
  );
}
