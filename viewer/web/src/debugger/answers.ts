// The keys that the page reads from answers about a capture. The head of each question's C file has them all.
// tests/e2e/test_answers.py holds these types against real answers.
import type { Scalar } from "../format";

export interface GlObject {
  id?: string;
  type: string;
  name: number;
  label?: string;
  text: string;
}

export interface Call {
  call: number;
  frame: number;
  context: number;
  name: string;
  text: string;
  objects?: GlObject[];
  draw?: number;
  uniform?: string;
  error?: string;
}

export interface Info {
  command: string;
  pid: number;
  first_frame: number;
  frame_count: number;
  call_count: number;
  draw_count: number;
  partial: boolean;
  cut_off: boolean;
  marks: { fidelity: string; subject: string; reason: string }[];
  contexts: { context: number; share_group: number; version: string; renderer: string }[];
}

export interface Verification {
  renderer: string;
  checked: number;
  mismatched: number;
  inconclusive: number;
  warnings: string[];
}

export interface Outline {
  frames: Branch[];
}

export interface Branch {
  kind: "frame" | "group" | "pass";
  first_call: number;
  last_call: number;
  draws: number;
  children: (Branch | Leaf)[];
  name?: string;
  target?: string;
  width?: number;
  height?: number;
}

export interface Leaf extends Call {
  kind: string;
}

export interface Calls {
  total: number;
  position?: number;
  calls: Call[];
}

export interface Cost {
  gpu_ms: number;
  spread_ms: number;
  pct: number;
  name: string;
  before_ms?: number;
  differs?: boolean;
}

export interface Times {
  method_description: string;
  runs: number;
  steady: boolean;
  warnings: string[];
  total: Omit<Cost, "name">;
  draws: (Cost & { call: number; draw: number })[];
  others: (Cost & { call: number })[];
  passes: (Cost & { last_call: number })[];
  programs: (Cost & { program: number; id?: string })[];
}

export interface PixelValues {
  color?: Scalar[];
  depth?: Scalar;
  stencil?: Scalar;
}

export interface Picture {
  call?: number;
  draw?: number;
  width: number;
  height: number;
  buffer: string;
  framebuffer?: number;
  approximate?: boolean;
  skipped?: string;
  range?: [number, number];
  warnings: string[];
  renderer_note?: string;
  overlay?: { approximate: boolean; legend: { color: string; meaning: string; pixels: number }[] };
  at?: PixelValues & { x: number; y: number; value?: Scalar[] };
}

export interface Pixel {
  approximate: boolean;
  value: PixelValues;
  history: {
    call: number;
    draw: number | null;
    name: string;
    result: string;
    conclusive: boolean;
    before?: PixelValues;
    after?: PixelValues;
    sources?: { object: string; name: number; id?: string; call: number }[];
  }[];
}

export interface StateValue {
  name: string;
  group?: string;
  text: string | null;
  default?: boolean;
  origin?: string;
  set_by?: number | null;
  object?: GlObject;
  was?: string | null;
}

export interface State {
  stages: { stage: string; values: StateValue[] }[];
}

export interface Resource extends GlObject {
  id: string;
  bytes: number;
  format?: string;
  width?: number;
  height?: number;
  layers?: number;
  faces?: number;
  aspects?: string[];
  levels?: { level: number; width: number; height: number; layers: number }[];
  read_by: number[];
  written_by: number[];
}

export interface Resources {
  total_bytes: number;
  notes?: string[];
  resources: Resource[];
}

export interface Texels extends Omit<Picture, "buffer"> {
  resource: Resource;
  notes?: string[];
  min?: Scalar[];
  max?: Scalar[];
}

export interface BufferRows {
  resource: Resource;
  notes?: string[];
  columns?: { name: string; type: string }[];
  row_count: number;
  rows?: { row: number; offset: number; values: Scalar[][] }[];
}

export interface Mesh {
  stage: string;
  mode: string;
  primitives: number;
  row_count: number;
  notes: string[];
  inputs: { name: string }[];
  outputs: { name: string }[];
  rows: {
    row: number;
    vertex?: number;
    restart?: boolean;
    inputs?: (Scalar[] | null)[];
    outputs?: (Scalar[] | null)[];
  }[];
}

export interface Why {
  draw: number;
  call: number;
  reason: string;
  explanation: string;
  conclusive?: boolean;
  later_reasons?: string[];
  fix?: { advice: string; call: number | null };
  calls?: { call: number; text: string }[];
  pixel?: { x: number; y: number; call?: number; frame?: number };
}

export interface Survey {
  draws: Why[];
  explanation: string;
}

export interface Findings {
  findings: {
    rule: string;
    severity: string;
    message: string;
    fix: string;
    count: number;
    calls: number[];
    objects?: GlObject[];
  }[];
}

export interface Shaders {
  shaders: { stage: string; program: number; id: string; label?: string; source: string | null }[];
}

export interface Edit {
  kind: "skip" | "uniform" | "set" | "shader";
  value: string;
  stage?: string;
  for?: string;
}

export interface Edits {
  edits: Edit[];
}
