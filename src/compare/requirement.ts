import { functionOf } from "../calls/record.js";
import { registerOf } from "../calls/registers.js";
import { DOS } from "../calls/table/index.js";
import type { TracedCall } from "../contract/call.js";
import type { Requirement } from "../contract/check.js";
import { isSourceFile } from "../contract/content.js";
import type { Request } from "../contract/request.js";
import type { Outcome } from "../contract/transcript.js";
import type { DetailedAnswer, StepEnd } from "./differences.js";

/** What the kit's `must`, `make_file` and `make_dir` exit with when they fail. */
export const SET_UP_FAILED = 99;
/** With these, the oracle ended the run, and the guest did not. */
export const CUT_OFF: readonly Outcome[] = ["timeout", "waiting-for-input", "output-limit"];
export const SUCCESS: Requirement = { exitCode: 0 };

const EXIT = 0x4c;
const ABORTED: StepEnd["termination"][] = ["ctrl-c", "critical-error"];

/** Why a run cannot be kept as an answer, on either side. */
export type Shortfall =
  | { kind: "cut-off"; outcome: Outcome; detail?: string }
  | { kind: "set-up-failed" }
  | { kind: "unmet"; requirement: Requirement; outcome: Outcome; detail?: string; end?: StepEnd };

/** Holds a run to its case's `require`, and to what every run must meet. */
export function findShortfall(
  run: DetailedAnswer,
  request: Request,
  requirement: Requirement = {},
): Shortfall | undefined {
  const { outcome, detail } = run;
  const outcomes = [requirement.outcome ?? []].flat();
  const exitCodes = [requirement.exitCode ?? []].flat();
  if (CUT_OFF.includes(outcome) && !outcomes.includes(outcome)) return { kind: "cut-off", outcome, detail };
  if (hasFailedSetUp(run) && !exitCodes.includes(SET_UP_FAILED)) return { kind: "set-up-failed" };

  const end = lastEnd(run, request);
  const isMet =
    outcome === "completed"
      ? (outcomes.length === 0 || outcomes.includes(outcome)) && (exitCodes.length === 0 || exitsWith(end, exitCodes))
      : outcomes.includes(outcome) || outcomes.length + exitCodes.length === 0;
  return isMet ? undefined : { kind: "unmet", requirement, outcome, detail, end };
}

/** A probe among the files may be run by a batch file or by another probe, and then only its own call shows its exit code. */
export function withExitCalls(request: Request): Request {
  const { source, files } = request;
  const mayHaveProbe = files && (source !== undefined || Object.values(files).some(isSourceFile));
  return mayHaveProbe ? { ...request, debug: { ...request.debug, calls: true } } : request;
}

function hasFailedSetUp({ provenance, steps, calls = [] }: DetailedAnswer): boolean {
  const isFailure = (call: TracedCall): boolean =>
    call.interrupt === DOS && functionOf(call).number === EXIT && registerOf(call.before, "AL") === SET_UP_FAILED;
  if (provenance?.kit === undefined) return false;
  return steps.some(({ exitCode }) => exitCode === SET_UP_FAILED) || calls.some(isFailure);
}

/** A program must end by itself. Lines for the shell leave its ERRORLEVEL, which is 0 until a program has ended. */
function lastEnd({ steps }: DetailedAnswer, { source, program }: Request): StepEnd | undefined {
  const isProgram = source !== undefined || (program !== undefined && !/\.bat$/i.test(program.name));
  if (isProgram || steps.length === 0) return steps.at(-1);
  return steps.findLast(({ exitCode }) => exitCode !== null) ?? { exitCode: 0, termination: "normal" };
}

/** DOS may give 0 for a program that it has aborted. */
function exitsWith(end: StepEnd | undefined, exitCodes: number[]): boolean {
  return typeof end?.exitCode === "number" && exitCodes.includes(end.exitCode) && !ABORTED.includes(end.termination);
}
