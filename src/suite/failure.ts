import type { OracleError } from "../contract/errors.js";
import { diagnosticLine } from "../report/diagnostic-line.js";
import { roleOf } from "./layout.js";

export type FailureKind =
  | "candidate-differs"
  | "candidate-unused"
  | "reference-differs"
  | "machine-changed"
  | "other-image"
  | "no-recording"
  | "case-changed"
  | "bad-recording"
  | "bad-case"
  | "no-case"
  | "empty-suite";

export interface Failure {
  kind: FailureKind;
  /** What is wrong, and the next step. */
  message: string;
  /** A few lines that show it. */
  diff?: string;
  /** The DOS function whose result is the first to differ on the candidate, such as "3Dh open file". */
  firstCall?: string;
}

/** Whether a case fails whatever the candidate does. */
export function isBroken(failure: Failure | undefined): boolean {
  return failure !== undefined && failure.kind !== "candidate-differs" && failure.kind !== "candidate-unused";
}

export function badCase({ message, diagnostics = [] }: OracleError): Failure {
  // The message tells of the first.
  const diff = diagnostics.length > 1 ? diagnostics.map(diagnosticLine).join("\n") : "";
  return { kind: "bad-case", message: `The case cannot be asked. ${message}`, ...(diff && { diff }) };
}

export function orphanFailure(file: string): Failure {
  const what = roleOf(file)?.role === "options" ? "These options have" : "This recording has";
  return { kind: "no-case", message: `${what} no case. Bring the case back: none can be left out.` };
}

export const EMPTY_SUITE = "The suite is empty, so it proves nothing. Add a case: an .asm, .bat, .com or .exe file.";
