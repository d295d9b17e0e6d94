import { CTRL_C, isCall, isText, type CaseStep, type FuzzCall } from "../case.js";
import { keyOf, type Signature } from "../../../core/target.js";
import { routine } from "../functions.js";
import { partsInUse } from "../setups/parts.js";
import type { Difference } from "../run/compare.js";
import { isQuery } from "../../../../calls/conventions.js";
import { canonicalFunction, symptomOf, type Symptom } from "./symptom.js";
import type { CallWitness } from "./witness.js";

export const TYPED_CTRL_C = "Ctrl-C";

/** An earlier call, or a key. Running one kind of `program` is not the same as running another. */
export type Precondition = { fn: number; program?: string } | typeof TYPED_CTRL_C;
export type CallSignature = Signature<Symptom, Precondition>;

/** The calls by which a case comes by a file, a directory or a block of memory, and looks at it. */
const ROUTINE = [
  0x0f,
  0x10,
  0x11,
  0x12,
  0x16,
  0x39,
  0x3b,
  0x3e,
  0x3f,
  0x40,
  0x4200,
  0x48,
  0x4e,
  0x4f,
  routine("log_requests"),
];
const [CREATE, OPEN, EXEC] = [0x3c, 0x3d, 0x4b00];
const ACCESS = { read: 0, both: 2 };

export function signatureOf({ run, difference }: CallWitness): CallSignature {
  const related = run.differences.filter(
    (one) => one.index === difference.index && aspectOf(one) === aspectOf(difference),
  );
  const [symptom, ...others] = distinct([difference, ...related].map(symptomOf));
  return {
    symptoms: [symptom!, ...others],
    after: preconditionsOf(run.case.steps.slice(0, difference.index)),
    setup: partsInUse(run.case),
  };
}

/** Gives the earlier calls of the run that differ in a way that may last. */
export function suspectsOf({ run, difference }: CallWitness): Difference[] {
  return run.differences.filter(
    (one) => one.index < difference.index && aspectOf(one) === "effects" && !isQuery(one.fn),
  );
}

/** Whether a call does more than routine work, and so may be why a later one differs. */
export function isPrecondition({ fn, args }: FuzzCall): boolean {
  if (fn === CREATE) return args.CX !== 0;
  return fn === OPEN ? args.AL !== ACCESS.read && args.AL !== ACCESS.both : !ROUTINE.includes(fn);
}

/** A call's effects go wrong together. The registers that it keeps, and its extended error, each have causes of their own. */
function aspectOf({ field: { group } }: Difference): "kept" | "extended" | "effects" {
  return group === "kept" || group === "extended" ? group : "effects";
}

function preconditionsOf(steps: CaseStep[]): Precondition[] {
  const calls = distinct(steps.filter(isCall).filter(isPrecondition).map(preconditionOf));
  return steps.some((step) => step.kind === "keys" && step.text.includes(CTRL_C)) ? [...calls, TYPED_CTRL_C] : calls;
}

/** Programs that differ only in a number, such as their exit code, are of one kind. */
function preconditionOf({ fn, args: { DX } }: FuzzCall): Precondition {
  if (fn !== EXEC || !isText(DX)) return { fn: canonicalFunction(fn) };
  return { fn, program: (DX.program ?? DX.about ?? "").replace(/\d/g, "").trim().replace(/\W+/g, "-") };
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
