// The keys that the page reads from answers about programs and files. docs/reference.md has them all.
// tests/e2e/test_answers.py holds these types against real answers.

export interface SavedFile {
  id: number;
  path: string;
  kind: "capture" | "profile";
  bytes: number;
  modified: number;
}

export interface Session {
  opens: "start" | "capture" | "program";
  files: SavedFile[];
  overrides: { name: string; description: string }[];
}

export interface Programs {
  programs: {
    pid: number;
    command: string;
    drawing: boolean | null;
    started: boolean;
    paused?: boolean;
    renderer?: string;
    frame_ms?: number | null;
  }[];
  started?: { command: string; ended: boolean; status?: number };
}

export type Measure = "frame_ms" | "cpu_ms" | "wait_ms" | "idle_ms" | "gpu_ms";

export interface Frame extends Record<Measure, number | null> {
  frame: number;
  draws: number;
  primitives: number;
  state_changes: number;
  upload_bytes: number;
  gpu_note?: { name: string; text: string };
  slowed: boolean;
}

export interface Mark {
  frame: number;
  text: string;
  before_ms: number | null;
  after_ms: number | null;
}

export interface Live {
  pid: number;
  command: string;
  renderer: string;
  frame: number;
  paused: boolean;
  pace_ms: number;
  fps: number;
  overrides: string[];
  draws_left_alone: number;
  draws_overridden?: [number, number];
  program?: number;
  flips_pages: boolean;
  gpu_upper_bounds: number;
  ended: boolean;
  silent_s: number;
  resident_bytes?: number;
  frames: Frame[];
  marks: Mark[];
  times: Partial<Record<Measure, { frames: number; median: number; p95: number; p99: number; worst: number }>>;
  histogram?: { bin_ms: number; counts: number[] };
}

export interface Diagnosis {
  bound: string;
  confidence: number;
  headroom_pct: number | null;
  explanation: string;
  advice: string;
  frame_ms: number;
  warnings: string[];
  experiments: {
    name: string;
    summary: string;
    saving_pct: number;
    low_pct: number;
    high_pct: number;
    saves: boolean;
    unreached_draws: number;
  }[];
  top_functions: { id: number; name: string; module: string; self_pct: number }[];
  top_draws: { draw: number; ms: number; name: string; program?: number }[];
}

export interface LiveShaders {
  programs: {
    program: number;
    group: number;
    label: string;
    shaders: { stage: string; edited: boolean; source: string }[];
  }[];
}

export interface LogLine {
  message: string;
  line?: number;
}

export interface EditResult {
  applied: boolean;
  error?: string;
  warnings: string[];
  log?: LogLine[];
}
