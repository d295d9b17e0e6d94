import { REPLY, isCall } from "../case.js";
import type { Difference } from "../run/compare.js";
import type { CaseRun } from "../run/sides.js";
import type { ProbeData } from "./data.js";
import { handlerVariable } from "./show.js";

const NOTE: Record<string, string> = {
  errors: "inc byte [cs:errors]",
  error_ax: "mov [cs:error_ax], ax",
  error_di: "mov [cs:error_di], di",
  breaks: "inc byte [cs:breaks]",
};

const GET_VECTOR = 0x35;
const [CTRL_C, CRITICAL] = [0x23, 0x24];
/** The members of a PSP that hold a copy of each vector. */
const VECTOR_IN: Record<string, number> = { ctrl_c_segment: CTRL_C, critical_error_segment: CRITICAL };

/** Whether a probe needs a handler of its own to print this. */
export function needsHandler({ field }: Difference): boolean {
  return field.group === "handler" || field.name in VECTOR_IN;
}

/**
 * The handlers of INT 24h and INT 23h, for a probe in which either side calls them. One that prints their vectors needs
 * them too, or it would print an address in the shell.
 */
export function handlerLines(
  { run, shown }: { run: CaseRun; shown: Difference[] },
  data: ProbeData,
): { setUp: string[]; routines: string[] } {
  const isCalled = (count: "criticalErrors" | "breaks"): boolean =>
    run.logs.some(({ calls }) => [...calls.values()].some(({ handlers }) => handlers?.[count]));
  const isPrinted = (vector: number): boolean =>
    shown.some(({ field }) => VECTOR_IN[field.name] === vector) ||
    run.steps.some((step) => isCall(step) && step.fn === GET_VECTOR && step.args.AL === vector);
  const variables = [...new Set(shown.map(handlerVariable))].filter((name) => name !== undefined);
  const notes = (isBreak: boolean): string[] =>
    variables.filter((name) => (name === "breaks") === isBreak).map((name) => NOTE[data.word(name)]!);
  const retries = run.steps.some((step) => step.kind === "call" && step.reply);
  const lines = { setUp: [] as string[], routines: [] as string[] };
  const add = (vector: string, label: string, [first, ...rest]: string[]): void => {
    lines.setUp.push(`dos 25${vector}h, dx=${label}`);
    lines.routines.push(`${label}: ${first}`, ...rest);
  };
  if (retries || isCalled("criticalErrors") || isPrinted(CRITICAL)) {
    const reply = [`mov al, ${REPLY.fail} ; Fail`, ...(retries ? ["xchg al, [cs:reply]"] : [])];
    add("24", "critical", [...notes(false), ...reply, "iret", ...(retries ? [`reply: db ${REPLY.fail}`] : [])]);
  }
  if (isCalled("breaks") || isPrinted(CTRL_C)) add("23", "ctrl_c", [...notes(true), "iret"]);
  return lines;
}
