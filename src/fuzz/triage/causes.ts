import { CTRL_C, functionNumber, isCall, isText, type FuzzCall, type CaseStep } from "../case.js";
import type { Difference } from "../observe/compare.js";
import { familiesOf, functionGroup, symptomOf } from "./symptom.js";

/** What tells one cause from another. A probe carries it in a comment, so that a later run knows the cause again. */
export interface Signature {
  /** Of the call that differs. The first is the one that was shrunk for. */
  symptoms: string[];
  /** The calls before it that are more than set-up. */
  after: string[];
}

export interface Cause {
  /** Other functions whose differences have been put down to it. */
  alsoIn: Set<string>;
  /** A failing case of the suite shows it, so this run does not report it. */
  isOfSuite?: boolean;
}

interface Rule {
  after: string[];
  cause: Cause;
}

const MAX_RULES = 3;
const MAX_WITH_SAME_CALLS = 2;
const SET_UP = [0x0f, 0x10, 0x11, 0x12, 0x16, 0x39, 0x3b, 0x3e, 0x3f, 0x40, 0x4200, 0x48, 0x4e, 0x4f];
const EXEC = 0x4b00;

/** The causes known so far, and how to recognise each in a case without shrinking it. */
export class Causes {
  readonly #rules = new Map<string, Rule[]>();
  readonly #families = new Map<string, Cause[]>();
  readonly #functions = new Map<string, Cause>();

  /** The known cause that a difference among these steps is put down to. */
  explain(steps: CaseStep[], difference: Difference): Cause | undefined {
    const symptom = symptomOf(difference);
    const ofFunction = this.#functions.get(symptom.split(" ")[0]!);
    if (ofFunction) return ofFunction;
    const rules = [...(this.#rules.get(symptom) ?? []), ...(this.#rules.get(inAnyFunction(symptom)) ?? [])];
    const before = rules.some(({ after }) => after.length > 0) ? callsOfNote(steps.slice(0, difference.index)) : [];
    const cause =
      rules.find(({ after }) => after.every((one) => before.includes(one)))?.cause ??
      this.#ofFullFamily(familiesOf(symptom));
    cause?.alsoIn.add(functionNumber(difference.fn));
    return cause;
  }

  /** The known cause of a shrunk case, if it has one. */
  find({ symptoms: [symptom = ""], after }: Signature): Cause | undefined {
    const isWithin = (some: string[], all: string[]): boolean => some.every((one) => all.includes(one));
    const rule = this.#rules.get(symptom)?.find((one) => isWithin(one.after, after) || isWithin(after, one.after));
    const ofFunction = after.map((fn) => this.#functions.get(fn)).find(Boolean);
    return rule?.cause ?? ofFunction ?? this.#ofFullFamily(familiesWith(symptom, after));
  }

  hasSymptom(symptom: string): boolean {
    return this.#rules.has(symptom);
  }

  add(signature: Signature, cause: Cause = { alsoIn: new Set() }): Cause {
    for (const [family] of familiesWith(signature.symptoms[0] ?? "", signature.after)) {
      this.#families.set(family, [...(this.#families.get(family) ?? []), cause]);
    }
    this.alias(signature, cause);
    return cause;
  }

  /** Notes another way in which a cause shows. A symptom with many such is no longer looked into. */
  alias({ symptoms, after }: Signature, cause: Cause): void {
    for (const symptom of symptoms) {
      const rules = this.#rules.get(symptom) ?? [];
      this.#rules.set(symptom, [...rules, { cause, after: rules.length + 1 < MAX_RULES ? after : [] }]);
      // What a call has left in a file's entry is the same through whichever function it is read.
      const general = inAnyFunction(symptom);
      if (after.length > 0 && general !== symptom)
        this.#rules.set(general, [...(this.#rules.get(general) ?? []), { cause, after }]);
    }
  }

  /** A cause from an earlier run. What came of it then is not known, so its symptoms are passed over wherever they show. */
  addKnown(signature: Signature): void {
    this.alias({ ...signature, after: [] }, this.add(signature, { alsoIn: new Set(), isOfSuite: true }));
  }

  /** Passes over every difference in a function. */
  addKnownFunction(fn: number): void {
    this.#functions.set(functionGroup(fn), { alsoIn: new Set(), isOfSuite: true });
  }

  #ofFullFamily(families: [string, number][]): Cause | undefined {
    const full = families.find(([family, most]) => (this.#families.get(family)?.length ?? 0) >= most);
    return full && this.#families.get(full[0])?.at(-1);
  }
}

function inAnyFunction(symptom: string): string {
  return symptom.replace(/^\S+(?= memory | data )/, "any");
}

function familiesWith(symptom: string, after: string[]): [string, number][] {
  const [, group, detail] = symptom.split(" ");
  const families = familiesOf(symptom);
  if (after.length > 0)
    families.push([`after ${after.join()}`, MAX_WITH_SAME_CALLS], [`last ${after.at(-1)}`, MAX_WITH_SAME_CALLS + 1]);
  else if (group === "outcome") families.push([`${detail} at once`, MAX_WITH_SAME_CALLS + 1]);
  return families;
}

export function callsOfNote(steps: CaseStep[]): string[] {
  const hasCtrlC = steps.some((step) => step.kind === "keys" && step.text.includes(CTRL_C));
  return [...new Set(steps.filter(isCall).filter(isOfNote).map(nameOf)), ...(hasCtrlC ? ["Ctrl-C"] : [])];
}

export function isOfNote({ fn, args }: FuzzCall): boolean {
  if (fn === 0x3c) return args.CX !== 0;
  return fn === 0x3d ? args.AL !== 0 && args.AL !== 2 : !SET_UP.includes(fn);
}

/** Running one program is not the same as running another. */
function nameOf({ fn, args: { DX } }: FuzzCall): string {
  if (fn !== EXEC || !isText(DX)) return functionGroup(fn);
  return `${functionGroup(fn)}:${(DX.about ?? "")
    .replace(/^a program that|\d/g, "")
    .trim()
    .replace(/\W+/g, "-")}`;
}
