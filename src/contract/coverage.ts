export interface Measure {
  reached: number;
  total: number;
}

export interface CodeMeasures {
  instructions: Measure;
  /** A conditional jump counts twice, once for each way. */
  branches: Measure;
}

export interface FileCoverage extends CodeMeasures {
  /** Its path on the boot disk. */
  file: string;
  /** Whether it is packed, so that offsets are in what it unpacks to. */
  isUnpacked: boolean;
}

export interface SideCoverage extends CodeMeasures {
  files: FileCoverage[];
}

/** Lines of a source file, or else offsets in a file of the boot disk. Both ends are included. */
export interface UnreachedRange {
  file: string;
  from: number;
  to: number;
  unit: "line" | "offset";
  instructions: number;
}

export interface LineCoverage {
  file: string;
  line: number;
  isReached: boolean;
  /** For each of its conditional jumps, whether it was taken and whether it fell through. */
  branches: [taken: boolean, fellThrough: boolean][];
}

export interface CandidateCoverage extends SideCoverage {
  /** Only where `symbols` has a listing. */
  lines?: Measure;
  /** The largest first. */
  unreached: UnreachedRange[];
  /** Conditional jumps that ran, and only ever went one way. */
  oneWay: { file: string; at: number; unit: "line" | "offset"; always: "jumps" | "falls through" }[];
  byLine?: LineCoverage[];
}

export interface FunctionCoverage {
  /** Of INT 21h, as in "56h" and "4400h". */
  function: string;
  name: string;
  /** How many cases call it. */
  cases: number;
  /** "ok", and each error code or status that the reference gave. */
  results: string[];
}

export interface CoverageReport {
  format: 1;
  suite: string;
  cases: number;
  reference: SideCoverage & { image: string };
  /** Absent unless the candidate has code that runs in the oracle's machine. */
  candidate?: CandidateCoverage;
  functions: FunctionCoverage[];
  /** Cases that add nothing to a side, and why. */
  notCounted: { file: string; side: "reference" | "candidate"; reason: string }[];
}

/** The least percentages of the candidate that the cases must reach. */
export type CoverageFloor = Partial<Record<"instructions" | "branches" | "lines", number>>;
