import type { Finding } from "../../contract/fuzz.js";
import type { Marks } from "../../contract/marks.js";
import type { Random } from "./random.js";

/** A sequence of steps, such as DOS calls or command lines. A target may add what its machine needs. */
export interface Case {
  steps: unknown[];
}

/** A case, as both sides have run it. */
export interface Run {
  case: Case;
  /** These are in order, each with the index of its step. */
  differences: { index: number }[];
  /** The indexes of the steps that were compared. */
  compared: number[];
  /** The step after which the two sides may be in different states, so that no later one was compared. */
  divergedAt?: number;
  /** Whether the candidate hung or crashed at that step. */
  hasCrashed?: boolean;
  /** What each side ran, where that is known. It guides the campaign. */
  marks?: { reference?: Marks; candidate?: Marks };
}

/** A run, and the difference in it that is being looked into. */
export interface Witness<R extends Run> {
  run: R;
  difference: R["differences"][number];
}

/** What tells one cause from another. Symptoms and preconditions are plain data of the target's. */
export interface Signature<Symptom = unknown, Precondition = unknown> {
  /** How the step differs. The first is that of the witness. */
  symptoms: [Symptom, ...Symptom[]];
  /** What the earlier steps do that is more than routine. */
  after: Precondition[];
  /** The parts of the machine that are beyond the default, such as a floppy. */
  setup?: string[];
}

export type SymptomOf<S extends Signature> = S["symptoms"][number];

/** The signatures that have this trait. Only the `most` first become findings, and the rest are put down to those. */
export interface Family {
  trait: object;
  most: number;
}

/** How a target's cases are made. Each method gives the same case for the same arguments, and changes none of them. */
export interface Breeder<C extends Case> {
  generate(seed: number, number: number): C;
  /** Changes a case that has reached something new. It may splice in parts of `other`, which is another such case. */
  mutate?(parent: C, other: C, random: Random): C;
}

/** How a target's cases are made smaller. */
export interface Reducer<C extends Case> {
  /** Leaves out each step that needs one which is gone. */
  withoutOrphans(steps: C["steps"]): C["steps"];
  /** Gives cases that are simpler in one respect, the boldest first. */
  simplerCases(testCase: C): Iterable<C>;
}

/** Says which of a target's signatures probably have one cause. */
export interface Classifier<S extends Signature> {
  /** `after` is given once the case is shrunk, and so needs all of it. */
  familiesOf(symptom: SymptomOf<S>, after?: S["after"]): Family[];
  /** Drops the part of a symptom that does not matter after the same preconditions. Undefined if all of it does. */
  generalize(symptom: SymptomOf<S>): object | undefined;
}

export interface NumberedCase<C extends Case> {
  /** Its place in the campaign. */
  number: number;
  case: C;
}

/** One kind of question for DOS. Once the fuzzer is stopped, each method that would run a case gives no result. */
export interface Target<R extends Run, S extends Signature>
  extends Breeder<R["case"]>, Reducer<R["case"]>, Classifier<S> {
  /** The most cases that are worth running together. */
  batchSize: number;
  /** Runs cases on both sides. One that either side cannot start has no run. */
  run(cases: NumberedCase<R["case"]>[]): Promise<(R | undefined)[]>;
  /** Names the kinds that a step is of. The campaign avoids a kind at which the sides mostly diverge. */
  featuresOf(step: R["case"]["steps"][number]): string[];

  signatureOf(witness: Witness<R>): S;
  /** Runs another case, and finds the witness's symptom in it. */
  reproduce(testCase: R["case"], witness: Witness<R>): Promise<Witness<R> | undefined>;
  /** Whether the difference is in something that no program may rely on, such as the clock. */
  isUnspecified(witness: Witness<R>): Promise<boolean>;
  /** Gives the earlier differences of the run that could have led to this one. */
  suspectsOf(witness: Witness<R>): R["differences"];
  /** Looks for an earlier sign of the same fault, which the case itself does not show. */
  findOrigin(witness: Witness<R>): Promise<Witness<R> | undefined>;

  /** Writes a shrunk case for a reader. Undefined unless that very text shows the difference, and "masked" if the user allows it. */
  writeFinding(witness: Witness<R>): Promise<Omit<Finding, "alsoIn"> | "masked" | undefined>;
  /** Names what differs, such as a function. */
  subjectOf(witness: Witness<R>): string;
}

/** The case up to the step that differs. */
export function caseOf<R extends Run>({ run, difference }: Witness<R>): R["case"] {
  return { ...run.case, steps: run.case.steps.slice(0, difference.index + 1) };
}

/** Equal data have one key, if one function has made them. */
export function keyOf(data: unknown): string {
  return JSON.stringify(data);
}
