import * as z from "zod";
import { fuzzSettingsShape } from "./fuzz.js";

/** The length of a run that is given neither `cases` nor `seconds`. */
export const DEFAULT_EXPLORE_SECONDS = 60;
/** Over MCP. */
export const MAX_SERVED_EXPLORE_SECONDS = 600;

export const exploreSettingsShape = {
  suite: z.string().min(1).describe("The folder of an oracle.json."),
  ...fuzzSettingsShape,
  function: z
    .string()
    .regex(/^([\da-f]{1,2}|(?!00)[\da-f]{4})h?$/i, 'must be AH or AX in hex, such as "65" or "440D"')
    .optional()
    .describe('Only this function of INT 21h, in hex: "65". Each of its outcomes gets a probe.'),
};

export interface ExploredCase {
  /** Its path in the suite. */
  file: string;
  /** The kinds of result in it that the suite did not have. */
  outcomes: string[];
  /** What it prints on the reference. */
  output: string;
}

export interface ExploreReport {
  format: 1;
  suite: string;
  reference: string;
  seed: number;
  /** How many cases were generated and run. */
  cases: number;
  stoppedBy: "cases" | "seconds" | "cancel" | "error";
  /** The cases that were written and recorded. */
  added: ExploredCase[];
  /** What those reach that the suite did not. */
  gained: { instructions: number; outcomes: number };
  /** How many were dropped, as they failed or depended on an address, the clock or the image's files. */
  dropped: number;
  warnings: string[];
  /** Why the search ended early. What it had found is added all the same. */
  error?: string;
}

export type ExploreProgress =
  | { phase: "reading" | "noticing" | "recording"; done: number; total: number }
  | { phase: "exploring"; cases: number; probes: number };
