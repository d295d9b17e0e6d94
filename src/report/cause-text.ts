import type { FieldDifference } from "../calls/compare.js";
import { OK } from "../calls/conventions.js";
import { functionOf } from "../calls/record.js";
import { registerOf } from "../calls/registers.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { Cause } from "../compare/failure.js";
import { titleOf } from "./call-diff.js";
import { describeEffectCause } from "./effects-text.js";
import { outcomeText } from "./why-text.js";

const INVALID_FUNCTION = 1;

/** What a case needs of the candidate. It follows "24 cases need", and cases with one text are taken to have one cause. */
export function describeCause(cause: Cause): string {
  if (cause.kind === "drive") return `drive ${cause.drive}:`;
  if (cause.kind === "start") return "a program to reach its first DOS call: see how its file is written and loaded";
  return cause.kind === "call" ? describeCall(cause.call) : describeUnexplained(cause);
}

function describeCall(difference: CallDifference): string {
  const { kind, calls, fields, fact } = difference;
  const title = titleOf(recordOf(difference));
  const [first] = fields;
  if (fact) return `${title} to ${kind === "table" ? "give" : "leave"} the same ${fact.name}`;
  if (kind === "return") return calls[0]?.after ? `${title} to return` : `${title} to end the program`;
  if (isLacking(difference)) return `${title}, which the candidate lacks`;
  if (!first || first.field.group === "output") return `${title} to print the same`;
  const { field, reference } = first;
  switch (field.group) {
    case "outcome":
      return `${title} to ${describeOutcome(first)}`;
    case "kept":
      return `${title} to ${reference === "changed" ? "change" : "keep"} ${field.inputAt ? `the bytes at ${field.inputAt}` : field.name}`;
    case "handler":
      return `${field.name === "breaks" ? "the handler of INT 23h" : "the handler of INT 24h"} to be called in the same way`;
    case "data":
      return `${title} to give the same bytes`;
    default:
      return `${title} to give the same ${field.name.replaceAll("_", " ")}`;
  }
}

/** A kernel refuses a function that it lacks as invalid, or returns with all as it was but AL. */
function isLacking({ calls: [reference, candidate], fields }: CallDifference): boolean {
  const { before, after } = candidate ?? {};
  if (!before || !after || !reference?.after || fields[0]?.field.group === "kept") return false;
  const isRefused = (registers: typeof after): boolean =>
    registerOf(registers, "CF") === 1 && registers.ax === INVALID_FUNCTION;
  if (functionOf(reference).spec.setsCarry) return isRefused(after) && !isRefused(reference.after);
  return isRefused(after) && registerOf(reference.after, "AH") !== 0;
}

function describeOutcome({ reference, candidate }: FieldDifference): string {
  if (reference === OK) return `succeed, not to give ${outcomeText(candidate)}`;
  return `give ${outcomeText(reference)}, not ${candidate === OK ? "to succeed" : outcomeText(candidate)}`;
}

function describeUnexplained({ difference, hasCalls }: Cause & { kind: "answer" }): string {
  switch (difference.kind) {
    case "outcome":
      return `a run that ends as ${difference.values[0].outcome}, not as ${difference.values[1].outcome}`;
    case "output":
      return `the same output${hasCalls ? ", and no DOS call's result explains the difference" : ""}`;
    case "step": {
      const [reference, candidate] = difference.values;
      return candidate?.exitCode === null
        ? `the command ${reference?.command?.split(" ")[0]} to run`
        : "the same exit code";
    }
    case "file":
      return "the same files";
    case "screen":
      return "the same screen";
    case "checkpoint":
      return `the same screen at the checkpoint ${JSON.stringify(difference.name)}`;
    case "table":
      return `the same table "${difference.name}"`;
    default:
      return describeEffectCause(difference);
  }
}
