// The keys that the page reads from a comparison.
// tests/e2e/test_answers.py holds these types against real answers.
import type { Named } from "../profile/answers";

export const SIDES = ["before", "after"] as const;
export type Side = (typeof SIDES)[number];
export const FIGURES = ["mean", "median", "p95", "p99"] as const;

export interface Change extends Named {
  before_ms: number;
  after_ms: number;
  change_ms: number;
  before_total_ms: number;
  after_total_ms: number;
}

type Distribution = Record<(typeof FIGURES)[number], { ms: number; low_ms: number; high_ms: number | null }> & {
  frames: number;
  histogram: number[];
};

export interface Runs {
  kind: "runs";
  verdict: string;
  explanation: string;
  warnings: string[];
  unit: string;
  frames?: Record<Side, Distribution> & { bin_ms: number };
  functions: (Change & { changed: boolean })[];
  tree: (Change & { depth: number })[];
  critical_path?: { thread: string; before_pct: number; after_pct: number; before_ms: number; after_ms: number }[];
}

export interface Draw {
  draw: number;
  text: string;
  labels: string;
}

interface Difference {
  comparable: boolean;
  differing?: number;
  of?: number;
}

export interface Captures extends Record<`${"added" | "removed" | "changed" | "renamed"}_count`, number> {
  kind: "captures";
  verdict: string;
  warnings: string[];
  matched: number;
  added: Draw[];
  removed: Draw[];
  changed: (Record<Side, Draw> & {
    changes: (Record<Side, string> & { stage: string; group: string; name: string })[];
  })[];
  shaders: { stage: string; after_draw: number; lines: { only: Side; line: number; text: string }[] }[];
  renamed: Record<Side, string>[];
  first_difference: (Record<Side, Draw> & { follows_added?: number; follows_removed?: number }) | null;
  final_picture: Difference;
  painted?: string;
}
