import { functionNumber } from "../case.js";
import type { Difference } from "../observe/compare.js";
import { OK } from "../../calls/conventions.js";

/** Functions that are taken for one, by the first of each kind. */
const TWINS: Record<number, number> = { 0x12: 0x11, 0x4f: 0x4e, 0x6a: 0x68, 0x62: 0x51, 0x1c: 0x1b, 0x32: 0x1f };
const SEEK = 0x42;
const EXTENDED_ERROR: Record<string, string> = { AX: "code", BH: "class", BL: "action", CH: "locus" };

/** Differences with one symptom look alike: the function, the group, and the field or the two outcomes. */
export function symptomOf({ fn, field, reference, candidate }: Difference): string {
  const { group, name } = field;
  if (group === "extended") return `59h extended ${name}`;
  if (fn === 0x59 && group === "result") return `59h extended ${EXTENDED_ERROR[name]}`;
  if (group === "handler") return `${name === "breaks" ? "int23h" : "int24h"} handler ${name}`;
  return `${functionGroup(fn)} ${group} ${group === "outcome" ? `${reference}>${candidate}` : name}`;
}

export function functionGroup(fn: number): string {
  return functionNumber(fn >> 8 === SEEK ? SEEK : (TWINS[fn] ?? fn));
}

/**
 * The families that a symptom belongs to, each with the most findings that it may have. One fault often shows in many
 * functions, or in many ways in one. Beyond these numbers a new symptom is put down to a finding of its family.
 */
export function familiesOf(symptom: string): [family: string, most: number][] {
  const [fn = "", group, detail = ""] = symptom.split(" ");
  const [reference, candidate] = detail.split(">");
  const own: [string, number] = [symptom, 2];
  switch (group) {
    case "outcome": {
      const isOfErrors = reference !== OK && candidate !== OK;
      const ofSide = (side: string, outcome = ""): [string, number] =>
        isRefusal(fn, outcome)
          ? [`${fn.startsWith("44") ? fn : fn.slice(0, 2)} ${side} lacks`, 1]
          : [`${fn} ${side} ${outcome}`, 2];
      return [own, ofSide("reference", reference), ofSide("candidate", candidate), [detail, isOfErrors ? 3 : Infinity]];
    }
    case "kept":
      return [
        [symptom, 1],
        [`${fn} kept`, 2],
        [`kept ${detail}`, 2],
      ];
    case "extended":
    case "handler":
      return [[symptom, 1]];
    case "memory":
      return [own, [`${fn} memory`, 3], [`memory ${detail}`, 3]];
    case "result":
      return [own, [`${fn} result`, 2]];
    default:
      return [own, [`any ${group}`, 3]];
  }
}

/** Whether an outcome says that a kernel lacks the function: "invalid function", or AH as it was. */
function isRefusal(fn: string, outcome: string): boolean {
  return outcome === "0001" || outcome === `${fn.slice(0, 2)}00`;
}
