// The selected draw's shaders, to edit in the replay or in the program that the capture came from.
import type { JSX } from "preact";
import type { EditResult, Programs } from "../../answers";
import { address, get } from "../../api";
import { useAnswer } from "../../asking";
import { Editor, type Target } from "../../editor/editor";
import { editLive } from "../../editor/live";
import { textInUrl, useRoute } from "../../route";
import { Select, Toolbar } from "../../ui/controls";
import { Empty, Shown } from "../../ui/states";
import type { Shaders } from "../answers";
import { useCapture, useQuestion } from "../capture";
import { ObjectLink } from "../links";

// The shaders that this page has changed in a running program. Revert restores them there too.
const editedLive = new Set<string>();

export function ShadersPanel({ call }: { call: number }): JSX.Element {
  const { route, info, selected, edits, setEdits } = useCapture();
  const { stage: wanted = "fragment" } = useRoute();
  const asked = useQuestion<Shaders>("shader", { call });
  const running = useAnswer<Programs>(address("programs")).answer?.programs.some(
    ({ pid, command }) => pid === info.pid && command === info.command,
  );

  const show = ({ shaders }: Shaders): JSX.Element => {
    const shader = shaders.find(({ stage }) => stage === wanted) ?? shaders[0];
    if (!shader?.source) return <Empty>The capture has no source for this call’s program.</Empty>;
    const { stage, program, label, id: draws } = shader;
    const title = `program ${program}${label ? ` "${label}"` : ""}`;
    const id = `${route} ${draws} ${stage}`;
    const edit = edits.find((one) => one.kind === "shader" && one.stage === stage && one.for === draws);
    const others = edits.filter((one) => one !== edit);
    const group = info.contexts.find(({ context }) => context === selected?.context)?.share_group ?? 0;
    const live = { pid: info.pid, group, program, stage };

    const applyLive = async (source: string): Promise<EditResult> => {
      const result = await editLive(live, source);
      if (result.applied) editedLive.add(id);
      return result.applied
        ? { ...result, warnings: ["the running program now draws with it", ...result.warnings] }
        : result;
    };
    const revert = async (): Promise<string> => {
      if (edit) await setEdits(others);
      if (editedLive.delete(id) && running) await editLive(live);
      return (await get<Shaders>(`${route}/shader`, { call, stage })).shaders[0]?.source ?? "";
    };
    const targets: Target[] = [
      {
        label: "Apply to the replay",
        apply: (value) => setEdits([...others, { kind: "shader", stage, value, for: draws }]),
      },
      ...(running ? [{ label: "Apply to the program", apply: applyLive }] : []),
    ];
    return (
      <>
        <Toolbar>
          <Select label="Stage" choices={shaders.map((one) => one.stage)} {...textInUrl("stage")} value={stage} />
          <ObjectLink type="program" name={program} id={draws} text={title} />
        </Toolbar>
        <Editor
          key={id}
          id={id}
          source={edit?.value ?? shader.source}
          isEdited={!!edit || editedLive.has(id)}
          targets={targets}
          revert={revert}
        />
      </>
    );
  };
  return (
    <Shown asked={asked} doing="Reading the shaders">
      {show}
    </Shown>
  );
}
