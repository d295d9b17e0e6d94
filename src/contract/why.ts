import type { Finding } from "./fuzz.js";

/** The work that may go into finding a cause. It is counted in runs and emulated time, so it is the same on every host. */
export interface Budget {
  runs: number;
  emulatedMs: number;
}

export const BUDGETS = {
  /** In a check: for a probe, for commands of the shell alone, and for any other program. */
  probe: { runs: 6, emulatedMs: Infinity },
  shell: { runs: 8, emulatedMs: 30_000 },
  program: { runs: 48, emulatedMs: 120_000 },
  why: { runs: 150, emulatedMs: 900_000 },
} satisfies Record<string, Budget>;

export interface WhyCause {
  title: string;
  /** As in `56h`, `4301h` or `INT 2Fh 1605h`. */
  function: string;
  /** Whether an experiment on the program itself has shown that this makes it fail. */
  confirmed: boolean;
  /** The call as the program made it, on both sides. */
  call: string;
  /** A probe for the kit that shows the difference without the program. */
  source?: string;
  /** Request keys that the probe needs. */
  options?: Finding["options"];
  /** What the probe prints on each side. */
  reference?: string;
  candidate?: string;
  /** How the probe ends on the candidate, if its output does not show the difference. */
  detail?: string;
  /** Where `record` has written the probe. */
  file?: string;
}

export interface WhyReport {
  format: 1;
  suite: string;
  /** The case, relative to the suite's folder. */
  file: string;
  /** The likeliest first. There are none if the case passes, or if no cause was found. */
  causes: WhyCause[];
  /** The kinds of difference that were tested, and do not change the answer. */
  harmless: { title: string; function: string }[];
  /** How the answers differ. A case that passes has none. */
  diff?: string;
  /** Where the two runs first part, if no cause is confirmed. */
  parting?: string;
  warnings: string[];
}
