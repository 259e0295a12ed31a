// The keys that the page reads from answers about a profile. docs/reference.md has them all.
// tests/e2e/test_answers.py holds these types against real answers.

type CodeKind = "user" | "system" | "driver" | "glspy";

export interface Named {
  name: string;
  module: string;
  kind: CodeKind;
  file?: string;
  line?: number;
}

export interface Cost {
  self_pct: number;
  total_pct: number;
  total_ms: number;
}

interface FunctionRow extends Named, Cost {
  id: number;
  calls?: number | null;
  total_ms_per_call?: number;
}

/** A caller or callee has no cost of its own in that role. */
export type Neighbour = Omit<FunctionRow, "self_pct">;

export interface Branch extends FunctionRow {
  depth: number;
}

export interface Thread {
  thread: string;
  tid?: number;
}

export interface About {
  command: string;
  seconds: number;
  cores: number;
  frame_count: number;
  has_counts: boolean;
  has_waits: boolean;
  cut_off: boolean;
  warnings: string[];
}

export interface Overview extends About {
  load: number[];
  frames: { frame: number; end_s: number; frame_ms: number }[];
  threads: (Thread & { cpu_pct: number })[];
}

interface Hint {
  line?: number;
  text: string;
}

export interface Report extends About {
  samples: number;
  cpu_ms: number;
  first_frame?: number;
  last_frame?: number;
  overhead?: string;
  saturated?: string;
  function_count: number;
  functions: FunctionRow[];
  missing_symbols: { module: string; pct: number; advice: string }[];
  tree?: Branch[];
  function?: FunctionRow;
  callers?: Neighbour[];
  callees?: Neighbour[];
  slowest?: {
    explanation: string;
    frames: number[];
    functions: (Named & { id: number; extra_ms: number; slow_ms: number; usual_ms: number })[];
  };
}

export interface Source extends About {
  file?: string;
  lines: (Cost & { line: number; text: string })[];
  sum?: Cost & { first_line: number; last_line: number };
  instructions?: (Cost & { address: string; line: number; text: string })[];
  hints: Hint[];
}

export interface Party extends Thread {
  stack: Named[];
}

export interface Waited {
  name: string;
  waits: number;
  wait_ms: number;
  path_ms: number;
  gain_ms: number | null;
  waiter: Party;
  holder?: Party;
}

export interface Threads extends About {
  from_s: number;
  to_s: number;
  critical_path: (Thread & { pct: number; running_pct: number; ready_pct: number; waiting_pct: number })[];
  functions: FunctionRow[];
  concurrency: { level: string; pct: number; ms: number; functions: FunctionRow[] }[];
  objects: Waited[];
  advice: { text: string }[];
  deadlocks: (Party & { waits_for: string; holder: Thread })[][];
}

/** profiler/threads/timeline.c explains the flat lists. */
export interface Lanes {
  lanes: (Thread & { spans: number[] })[];
  labels: { name: string; kind: string }[];
  path: number[];
  wakes: number[];
  frame_ends: number[];
  hidden_lanes: number;
}
