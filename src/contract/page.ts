import type { CaseResult, FolderScore } from "./check.js";
import type { CandidateCoverage, CoverageReport } from "./coverage.js";
import type { Score } from "./history.js";

/** What a report page is drawn from at once. The bulk lies in packs, each of which is unpacked when it is needed. */
export type PageData = CheckPage | CoveragePage;

export type CaseStatus = "failing" | "accepted" | "passing";

/** A function is `unproven` if only cases that fail for another cause call it, and `called` where no case is judged. */
export type FunctionStatus = CaseStatus | "unproven" | "called" | "unasked";

export interface FunctionCell {
  /** As in "3Dh". */
  function: string;
  name: string;
  status: FunctionStatus;
  /** Such as how many cases call it. */
  note: string;
}

export interface FunctionArea {
  name: string;
  functions: FunctionCell[];
}

export interface CaseRow {
  file: string;
  status: CaseStatus;
  question?: string;
  /** An index in `causes`. */
  cause?: number;
  /** Those that it calls, and the one that is to blame. */
  functions: string[];
  change?: "gained" | "lost";
  /** The pack of `PackedCase`s that has it, and its place there. */
  at: [pack: number, index: number];
}

export type PackedCase = CaseResult;

export interface CheckPage {
  kind: "check";
  suite: string;
  reference: string;
  hasCandidate: boolean;
  verdict: "passing" | "failing" | "partial";
  /** The text report's first line. */
  summary: string;
  /** Why the score is not the whole story. */
  notices: string[];
  score: Omit<Score, "time">;
  history: Score[];
  folders: FolderScore[];
  /** In the text report's order and words. */
  causes: { cause: string; heading: string; count: number; examples: string[] }[];
  areas: FunctionArea[];
  cases: CaseRow[];
}

export interface SourceRow {
  file: string;
  reached: number;
  total: number;
  /** The pack that is its `PackedSource`. */
  pack: number;
}

export interface PackedSource {
  /** Absent if the file cannot be read. */
  text?: string;
  /** The lines that have code. One is `partial` if a jump of it went only one way. */
  lines: [line: number, status: "reached" | "partial" | "unreached"][];
}

export interface CoveragePage extends Pick<CoverageReport, "suite" | "cases" | "reference" | "notCounted"> {
  kind: "coverage";
  /** Its `unreached` has only the code that no listing places. */
  candidate?: Pick<CandidateCoverage, "instructions" | "branches" | "lines" | "unreached">;
  sources: SourceRow[];
  areas: FunctionArea[];
}
