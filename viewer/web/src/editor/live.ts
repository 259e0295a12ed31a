import type { EditResult, LiveShaders } from "../answers";
import { get, post, toTexts } from "../api";

interface LiveShader {
  pid: number;
  group: number;
  program: number;
  stage: string;
}

/** Without a source, this restores the program's own shader. */
export function editLive({ pid, ...shader }: LiveShader, source?: string): Promise<EditResult> {
  return post(`programs/${pid}/edit`, { ...toTexts(shader), source });
}

export async function liveSource({ pid, group, program, stage }: LiveShader): Promise<string> {
  const { programs } = await get<LiveShaders>(`programs/${pid}/shaders`);
  const found = programs.find((one) => one.program === program && one.group === group);
  return found?.shaders.find((one) => one.stage === stage)?.source ?? "";
}
