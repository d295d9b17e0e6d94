// A probe carries its signature in a comment, so that a later run knows the finding again. This is version 1 of that:
//     ; fuzz 1: 4300h result CX, 59h extended class; after 4301h,4B00h:exits-with,Ctrl-C
import { hex } from "../../../../support/hex.js";
import type { Setup } from "../case.js";
import { isDamage } from "../run/compare.js";
import { partsOf } from "../setups/parts.js";
import { TYPED_CTRL_C, type CallSignature, type Precondition } from "../triage/signature.js";
import { EXIT, type Symptom } from "../triage/symptom.js";

const LINE = /^%include "probe\.inc"[ \t]*; fuzz 1: ([^;\r\n]+)(?:; after (\S+))?/m;
const GROUPS_OF_FUNCTION = ["end", "output", "kept", "result", "memory", "data"] as const;

/** Gives a probe's include, with the comment. */
export function includeLine({ symptoms, after }: CallSignature): string {
  const preconditions = after.length > 0 ? `; after ${after.map(formatPrecondition).join()}` : "";
  return `%include "probe.inc"    ; fuzz 1: ${symptoms.map(formatSymptom).join(", ")}${preconditions}`;
}

/** Gives nothing for a source that the fuzzer has not written. `options` are those that the probe is run with. */
export function readSignature(source: string, options: Setup = {}): CallSignature | undefined {
  const [, symptoms = "", after] = LINE.exec(source) ?? [];
  const [symptom, ...others] = symptoms.split(",").flatMap((text) => parseSymptom(text.trim()) ?? []);
  if (!symptom) return undefined;
  return {
    symptoms: [symptom, ...others],
    after: after?.split(",").map(parsePrecondition) ?? [],
    setup: partsOf(options),
  };
}

/** Gives a symptom for a reader, who has no probe to explain it. */
export function describeSymptom(symptom: Symptom): string {
  if (symptom.group !== "end") return formatSymptom(symptom);
  if (isDamage({ group: "end", name: symptom.field })) return `damage of the kind "${symptom.field}"`;
  return symptom.fn === EXIT
    ? "the program does not get as far as its first call"
    : `${formatFunction(symptom.fn)} does not return`;
}

function formatSymptom(symptom: Symptom): string {
  switch (symptom.group) {
    case "outcome":
      return `${formatFunction(symptom.fn)} outcome ${symptom.reference}>${symptom.candidate}`;
    case "extended":
      return `59h extended ${symptom.field}`;
    case "handler":
      return `${symptom.field === "breaks" ? "int23h" : "int24h"} handler ${symptom.field}`;
    default:
      return `${formatFunction(symptom.fn)} ${symptom.group} ${symptom.field}`;
  }
}

function parseSymptom(text: string): Symptom | undefined {
  const [number = "", word, field = ""] = text.split(" ");
  if (word === "extended" || word === "handler") return { group: word, field };
  const fn = parseInt(number, 16);
  const [reference = "", candidate = ""] = field.split(">");
  if (word === "outcome") return { group: word, fn, reference, candidate };
  const group = GROUPS_OF_FUNCTION.find((one) => one === word);
  return group && { group, fn, field };
}

function formatPrecondition(precondition: Precondition): string {
  if (precondition === TYPED_CTRL_C) return precondition;
  const { fn, program } = precondition;
  return program === undefined ? formatFunction(fn) : `${formatFunction(fn)}:${program}`;
}

function parsePrecondition(text: string): Precondition {
  if (text === TYPED_CTRL_C) return text;
  const [number = "", program] = text.split(":");
  return { fn: parseInt(number, 16), ...(program !== undefined && { program }) };
}

function formatFunction(fn: number): string {
  return `${hex(fn, fn > 0xff ? 4 : 2)}h`;
}
