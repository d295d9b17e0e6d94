import { OK, failsBy, hasFailed, outcomeOf, setsExtendedError } from "../../../../calls/conventions.js";
import { registerOf } from "../../../../calls/registers.js";
import { DOS_FUNCTIONS } from "../../../../calls/table/index.js";
import type { Kind } from "../../../../calls/table/types.js";
import { hex } from "../../../../support/hex.js";
import { functionNumber, specOf, type FuzzCall } from "../case.js";
import { isDosFunction, vectorOf } from "../functions.js";
import type { LoggedCall } from "../run/log.js";

/** The functions whose AL picks what they do, though the table has one row for them, and the AL up to which it does. */
const SELECTS_UP_TO: Record<number, number> = { 0x0c: 0x0a, 0x42: 2, 0x63: 2, 0x65: 7, 0x69: 1 };
const GENERIC_IOCTL = [0x440c, 0x440d];
/** The functions whose first result, though a plain number, says which of a few things they found or did. */
const ANSWERS_BY: Record<number, string> = {
  0x0b: "AL",
  0x4406: "AL",
  0x4407: "AL",
  0x4408: "AX",
  0x4d: "AH",
  0x6523: "AX",
  0x6c: "CX",
};
const COUNTS: Kind[] = ["count", "records"];

/** Names the kind of result that a call got, as in "3Dh error 0005" or "3Fh ok short". */
export function outcomeName(call: FuzzCall, logged: LoggedCall): string {
  const { before, after, handlers, extendedError } = logged;
  const spec = specOf(call.fn);
  const outcome = outcomeOf(spec, before, after);
  const isFailure = hasFailed(spec, after);
  const subject = subjectOf(call, logged, isFailure);
  // A kernel that lacks a function leaves AH as it was, and perhaps carry, and the extended error is an earlier call's.
  if (
    isDosFunction(call.fn) &&
    failsBy(spec) === "carry" &&
    outcome !== OK &&
    registerOf(after, "AH") === registerOf(before, "AH")
  )
    return `${subject} unanswered`;
  const hasExtended = isFailure && isDosFunction(call.fn) && setsExtendedError(spec);
  const words = [
    subject,
    outcome === OK ? OK : `${failsBy(spec) === "al" ? "status" : "error"} ${outcome}`,
    hasExtended && extendedError?.ax !== after.ax && `extended ${hex(extendedError?.ax ?? 0)}`,
    !isFailure && detailOf(call, logged),
    handlers?.criticalErrors && `critical ${hex(handlers.criticalDi & 0xff, 2)}`,
    handlers?.breaks && "break",
  ];
  return words.filter(Boolean).join(" ");
}

/** All the numbers that mean nothing to the table are one subject: those that the reference knows reach code of their own. */
function subjectOf({ fn }: FuzzCall, { before }: LoggedCall, isFailure: boolean): string {
  if (!isDosFunction(fn))
    return vectorOf(fn) === undefined || specOf(fn).name !== "unknown" ? functionNumber(fn) : "other call";
  const [ah, al] = [registerOf(before, "AH"), registerOf(before, "AL")];
  if (GENERIC_IOCTL.includes(fn) && !isFailure) return `${functionNumber(fn)} CL=${hex(registerOf(before, "CL"), 2)}h`;
  if (ah > 0 && before.ax! in DOS_FUNCTIONS) return functionNumber(before.ax!);
  if (ah in SELECTS_UP_TO) return al <= SELECTS_UP_TO[ah]! ? functionNumber(before.ax!) : `${hex(ah, 2)}xxh`;
  if (ah in DOS_FUNCTIONS) return functionNumber(ah);
  return Object.keys(DOS_FUNCTIONS).some((known) => Number(known) >> 8 === ah) ? `${hex(ah, 2)}xxh` : "other function";
}

function detailOf({ fn, args }: FuzzCall, { after }: LoggedCall): string | undefined {
  const register = ANSWERS_BY[fn];
  if (register) return `${register}=${hex(registerOf(after, register), 2)}`;
  const [counted] = Object.entries(specOf(fn).results ?? {}).find(([, kind]) => COUNTS.includes(kind)) ?? [];
  if (counted === undefined || typeof args.CX !== "number") return undefined;
  const count = registerOf(after, counted);
  return args.CX === 0 ? "of none" : count === 0 ? "nothing" : count < args.CX ? "short" : undefined;
}
