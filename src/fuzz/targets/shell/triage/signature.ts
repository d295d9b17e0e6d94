import { keyOf, type Family, type Signature, type Witness } from "../../../core/target.js";
import { allLines, commandOf, type ShellStep } from "../case.js";
import type { Contrast } from "../run/compare.js";
import type { Difference, ShellRun } from "../run/sides.js";

export type ShellWitness = Witness<ShellRun>;
/** A message is the same whichever command prints it, so it has none. */
export type Symptom = Contrast & { command?: string };
/** The preconditions are the traits of the lines. */
export type ShellSignature = Signature<Symptom, string>;

/** A case carries its signature in its comment, so that a later run knows the finding again. This is version 1 of that. */
const MARK = " fuzz 1: ";
const PLUMBING = /^(>>?|<|\|)$/;
const MOST_IN_FAMILY = 2;

export function symptomOf({ index, line, isLeft, ...contrast }: Difference): Symptom {
  return contrast.kind === "message" ? contrast : { ...contrast, command: commandOf(line) };
}

export function signatureOf({ run, difference }: ShellWitness): ShellSignature {
  const symptom = symptomOf(difference);
  const isAnywhere = symptom.kind === "message" || (symptom.kind === "missing" && isTyped(run, difference));
  const traits = isAnywhere ? [] : run.case.steps.slice(0, difference.index + 1).flatMap(traitsOf);
  return { symptoms: [symptom], after: [...new Set(traits)].filter((trait) => trait !== symptom.command) };
}

/** Names the commands of a step, alone and with each switch and kind of operand, and its redirections. */
export function traitsOf(step: ShellStep): string[] {
  return allLines(step).flatMap((line) => {
    const command = commandOf(line);
    const parts = line.toUpperCase().match(/\/[\w?]|[+*%]|\bNOT\b|\bEXIST\b|\bERRORLEVEL\b|\$\w/g) ?? [];
    return [command, ...parts.map((part) => `${command} ${part}`), ...(line.match(/>>|[<>|]/g) ?? [])];
  });
}

/** A fault of redirection shows with every command, and so does one of the prompt or of starting programs. */
export function familiesOf({ kind }: Symptom, after: string[] = []): Family[] {
  if (kind === "prompt") return [{ trait: { kind }, most: MOST_IN_FAMILY }];
  return after
    .filter((trait) => PLUMBING.test(trait))
    .map((trait) => ({ trait: { kind, trait }, most: MOST_IN_FAMILY }));
}

export function formatSymptom(symptom: Symptom): string {
  return symptom.kind === "message" ? `the message "${symptom.reference}"` : `${symptom.command} ${symptom.kind}`;
}

export function commentOf(question: string, signature: ShellSignature): string {
  return `${question}${MARK}${keyOf(signature)}`;
}

/** `source` is the text of a case's file. It gives nothing for one that the fuzzer has not written. */
export function readSignature(source: string): ShellSignature | undefined {
  try {
    const { comment } = JSON.parse(source) as { comment: string };
    const signature = JSON.parse(comment.split(MARK)[1]!) as ShellSignature;
    return signature.symptoms.length > 0 && Array.isArray(signature.after) ? signature : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the line runs no other command than its own. */
function isTyped({ case: { steps } }: ShellRun, { index, line }: Difference): boolean {
  return !steps[index]!.batches && !line.includes("|") && !/^(IF|FOR|CALL|COMMAND|VIA)$/.test(commandOf(line));
}
