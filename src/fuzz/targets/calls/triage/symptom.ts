import { hex } from "../../../../support/hex.js";
import type { Family } from "../../../core/target.js";
import { axOf } from "../functions.js";
import { isDamage, type Difference } from "../run/compare.js";
import { NO_START } from "../run/log.js";
import { OK } from "../../../../calls/conventions.js";
import { EXTENDED_ERROR, type Field } from "../../../../calls/fields.js";

/** The extended error and the calls of a handler are alike in every function, so their symptoms name none. */
export type Symptom =
  | { group: "outcome"; fn: number; reference: string; candidate: string }
  | { group: "extended" | "handler"; field: string }
  | { group: Exclude<Field["group"], "outcome" | "extended" | "handler">; fn: number; field: string };

/** Functions that do the same work, each with the one that stands for it. */
const EQUIVALENTS: Record<number, number> = { 0x12: 0x11, 0x4f: 0x4e, 0x6a: 0x68, 0x62: 0x51, 0x1c: 0x1b, 0x32: 0x1f };
const [SEEK, IOCTL, GET_EXTENDED_ERROR] = [0x42, 0x44, 0x59];
/** It stands for the whole program, in a symptom that is of no one call. */
export const EXIT = 0x4c;
const INVALID_FUNCTION = 1;
const PART_IN_REGISTER = Object.fromEntries(Object.entries(EXTENDED_ERROR).map(([part, register]) => [register, part]));

/** Differences with one symptom look alike: the function, the group, and the field or the two outcomes. */
export function symptomOf({ fn, field: { group, name }, reference, candidate }: Difference): Symptom {
  if (group === "extended" || group === "handler") return { group, field: name };
  if (fn === GET_EXTENDED_ERROR && group === "result")
    return { group: "extended", field: PART_IN_REGISTER[name] ?? name };
  if (group === "end" && isDamage({ group, name })) return { group, fn: EXIT, field: name };
  if (group === "end" && candidate === NO_START) return { group, fn: EXIT, field: name };
  const canonical = canonicalFunction(fn);
  return group === "outcome" ? { group, fn: canonical, reference, candidate } : { group, fn: canonical, field: name };
}

export function canonicalFunction(fn: number): number {
  return fn >> 8 === SEEK ? SEEK : (EQUIVALENTS[fn] ?? fn);
}

/** What a call has left in a file or its entry is the same through whichever function it is read. */
export function generalize(symptom: Symptom): object | undefined {
  const { group } = symptom;
  return group === "memory" || group === "data" ? { group, field: symptom.field } : undefined;
}

/** One fault often shows in many functions, or in many ways in one, or in many calls after the one that has it. */
export function familiesOf(symptom: Symptom, after?: unknown[]): Family[] {
  if (symptom.group === "end" && isDamage({ group: "end", name: symptom.field })) return [family(symptom, 1)];
  const families = familiesOfSymptom(symptom);
  if (after?.length) return [...families, family({ after }, 2), family({ last: after.at(-1) }, 3)];
  if (!after || symptom.group !== "outcome") return families;
  return [...families, family({ after, outcomes: [symptom.reference, symptom.candidate] }, 3)];
}

/** Whether an outcome says that a kernel lacks the function: "invalid function", or AH as it was. */
export function isMissingFunction(fn: number, outcome: string): boolean {
  return outcome === hex(INVALID_FUNCTION) || outcome === hex(ahOf(fn) << 8);
}

function familiesOfSymptom(symptom: Symptom): Family[] {
  const { group } = symptom;
  switch (group) {
    case "outcome": {
      const { fn, reference, candidate } = symptom;
      const ofSide = (side: string, outcome: string): Family =>
        isMissingFunction(fn, outcome)
          ? family({ side, lacks: ahOf(fn) === IOCTL ? fn : ahOf(fn) }, 1)
          : family({ side, fn, outcome }, 2);
      const ofErrors = reference === OK || candidate === OK ? [] : [family({ reference, candidate }, 3)];
      return [family(symptom, 2), ofSide("reference", reference), ofSide("candidate", candidate), ...ofErrors];
    }
    case "extended":
    case "handler":
      return [family(symptom, 1)];
    case "kept":
      return [family(symptom, 1), family({ group, fn: symptom.fn }, 2), family({ group, field: symptom.field }, 2)];
    case "memory":
      return [family(symptom, 2), family({ group, fn: symptom.fn }, 3), family({ group, field: symptom.field }, 3)];
    case "result":
      return [family(symptom, 2), family({ group, fn: symptom.fn }, 2)];
    default:
      return [family(symptom, 2), family({ group }, 3)];
  }
}

function family(trait: object, most: number): Family {
  return { trait, most };
}

function ahOf(fn: number): number {
  return axOf(fn) >> 8;
}
