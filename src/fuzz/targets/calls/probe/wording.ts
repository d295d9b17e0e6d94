import { hex } from "../../../../support/hex.js";
import { ERRORS } from "../../../../calls/table/errors.js";
import { cutShort } from "../../../../support/cut-short.js";
import { functionNumber, isCall, specOf, type FuzzCall, type Setup } from "../case.js";
import { isDosFunction, vectorOf } from "../functions.js";
import { caseOf } from "../../../core/target.js";
import { isDamage, type Difference } from "../run/compare.js";
import { NO_START } from "../run/log.js";
import { OK } from "../../../../calls/conventions.js";
import { isPrecondition } from "../triage/signature.js";
import { isMissingFunction } from "../triage/symptom.js";
import type { CallWitness } from "../triage/witness.js";

const MAX_VALUE_LENGTH = 40;
const CAUSES: Record<Difference["field"]["group"], string> = {
  end: "The candidate hangs, crashes or ends the program wrongly",
  outcome: "A call fails with another error",
  result: "A call returns other values",
  memory: "A call fills in other values",
  data: "A read gives other data",
  output: "A call prints something else",
  handler: "INT 23h or INT 24h is called differently",
  extended: "The extended error differs",
  kept: "A register or memory is changed on one side only",
};

export interface Wording {
  question: string;
  title: string;
  name: string;
  cause: string;
}

const WITHOUT_START: Wording = {
  question: "Does DOS get as far as a program with this set-up?",
  title: "DOS does not get as far as a program with this set-up",
  name: "starts-with-set-up",
  cause: CAUSES.end,
};

export function wordingOf(witness: CallWitness): Wording {
  const { difference } = witness;
  if (difference.candidate === NO_START) return WITHOUT_START;
  const calls = caseOf(witness).steps.filter(isCall);
  const [subject, earlier] = [calls.at(-1)!, calls.slice(0, -1).findLast(isPrecondition)];
  const about = aboutOf(subject);
  const after = earlier && `${callName(earlier.fn)}${aboutOf(earlier)}`;
  const circumstances = `${about}${after ? `${about && ","} after ${after}` : ""}`;
  const name = [...new Set([functionNumber(subject.fn), specOf(subject.fn).name])].join(" ");
  const endsLater =
    difference.field.group === "end" && !isDamage(difference.field) && witness.run.logs[1].calls.has(difference.index);
  const [question, contrast] = endsLater
    ? [
        `Does a program end normally once it has called ${callName(subject.fn)}`,
        `returns, but the program does not end normally (${difference.candidate})`,
      ]
    : [questionOf(difference, callName(subject.fn)), contrastOf(difference)];
  return {
    question: `${question}${circumstances}?`,
    title: `${name}${circumstances}: ${contrast}`,
    name: slug(`${name} ${topicOf(difference)}`),
    cause: causeInSetup(witness.run.case.setup) ?? causeOf(difference),
  };
}

export function callName(fn: number): string {
  if (vectorOf(fn) === undefined) return specOf(fn).name;
  const register = isDosFunction(fn) ? `${fn > 0xff ? "AX" : "AH"}=` : "";
  return `${register}${functionNumber(fn)} (${specOf(fn).name})`;
}

function causeInSetup({ addConfigSys, commands, drives }: Setup = {}): string | undefined {
  if (addConfigSys !== undefined) return "DOS behaves differently with a driver, or a line of CONFIG.SYS";
  if (commands) return "DOS behaves differently under SHARE, SUBST or JOIN";
  return drives && `Drive ${Object.keys(drives).at(-1)}: behaves differently`;
}

function causeOf({ fn, field, reference, candidate }: Difference): string {
  if (isDamage(field)) return "The candidate damages a disk, the memory chain or a vector";
  if (field.group !== "outcome") return CAUSES[field.group];
  if (isMissingFunction(fn, reference)) return "The candidate answers a call that the reference takes for invalid";
  if (isMissingFunction(fn, candidate)) return "The candidate lacks a function, or takes a call for invalid";
  if (reference === OK) return "A call fails that should succeed";
  return candidate === OK ? "A call succeeds that should fail" : CAUSES.outcome;
}

export function aboutOf({ args, withCarry, withDirection }: FuzzCall): string {
  const [about] = Object.values(args).flatMap(
    (value) => (typeof value === "object" && "about" in value && value.about) || [],
  );
  const flags = `${withCarry ? " with carry set" : ""}${withDirection ? " with the direction flag set" : ""}`;
  return `${about ? ` for ${about}` : ""}${flags}`;
}

function questionOf({ field }: Difference, call: string): string {
  const name = field.name.replaceAll("_", " ");
  switch (field.group) {
    case "outcome":
      return `What is the outcome of ${call}`;
    case "end":
      return `Does ${call} ${isDamage(field) ? "leave the system sound" : "return"}`;
    case "output":
      return `What does ${call} print`;
    case "kept":
      return `Does ${call} keep ${name}`;
    case "extended":
      return `Which extended error ${name} does ${call} leave`;
    case "handler":
      return `How is INT ${name === "breaks" ? "23h" : "24h"} called by ${call}`;
    default:
      return `What ${name} does ${call} give`;
  }
}

function contrastOf({ field, reference, candidate }: Difference): string {
  const name = field.name.replaceAll("_", " ");
  switch (field.group) {
    case "outcome":
      return `${outcome(candidate)}, not ${outcome(reference)}`;
    case "end":
      return `${isDamage(field) ? "leaves damage" : "does not return"} (${candidate})`;
    case "data":
      return "other data";
    case "kept":
      return `${name} is ${candidate}, not ${reference}`;
    default:
      return `${field.group === "extended" ? "extended error " : ""}${name} is ${shortened(candidate)}, not ${shortened(reference)}`;
  }
}

function topicOf({ field, reference }: Difference): string {
  if (field.group === "outcome") return reference === OK ? "succeeds" : `gives ${reference}`;
  if (isDamage(field)) return "leaves no damage";
  return field.group === "kept" ? `keeps ${field.name}` : field.group === "end" ? "returns" : field.name;
}

function outcome(value: string): string {
  if (value === OK) return value;
  const meaning = ERRORS[parseInt(value, 16)];
  return value.length === 2 ? `AL=${value}` : `error ${value}${meaning ? ` (${meaning})` : ""}`;
}

/** What a guest has printed may be anything, and a title goes to a terminal. */
function shortened(value: string): string {
  const plain = value.replace(/[^ -~]/g, (character) => `<${hex(character.charCodeAt(0), 2)}>`);
  return cutShort(plain, MAX_VALUE_LENGTH);
}

export function slug(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]+/g, "-");
}
