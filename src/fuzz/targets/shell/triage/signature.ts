import { sha256 } from "../../../../support/hash.js";
import { keyOf, type Family, type Signature, type Witness } from "../../../core/target.js";
import { allLines, commandOf, withInnerLines, type ShellStep } from "../case.js";
import type { Contrast } from "../run/compare.js";
import type { Difference, ShellRun } from "../run/sides.js";
import { TOOLS } from "../tools.js";

export type ShellWitness = Witness<ShellRun>;
/** A message is the same whichever command prints it, so it has none. */
export type Symptom =
  | { kind: "message"; reference: string; candidate: string; command?: undefined }
  | { kind: Exclude<Contrast["kind"], "message">; command: string };
/** The preconditions are the traits of the lines. A written finding also has a hash of each form that its symptom takes. */
export type ShellSignature = Signature<Symptom, string> & { forms?: string[] };

/** A case carries its signature in its comment, so that a later run knows the finding again. This is version 1 of that. */
const MARK = " fuzz 1: ";
const PLUMBING = /^(>>?|<|\|)$/;
const MOST_IN_FAMILY = 2;
const HASH_DIGITS = 8;

export function symptomOf(difference: Difference): Symptom {
  if (difference.kind !== "message") return { kind: difference.kind, command: commandOf(difference.line) };
  return { kind: "message", reference: difference.reference, candidate: difference.candidate };
}

export function signatureOf({ run, difference }: ShellWitness): ShellSignature {
  const symptom = symptomOf(difference);
  const isAnywhere = symptom.kind === "message" || (symptom.kind === "missing" && isTyped(run, difference));
  const traits = isAnywhere ? [] : run.case.steps.slice(0, difference.index + 1).flatMap(traitsOf);
  return { symptoms: [symptom], after: [...new Set(traits)].filter((trait) => trait !== symptom.command) };
}

/**
 * Whether a difference is that of an accepted finding: it has the same form, in a step that runs the same command, after
 * the same traits. Its command alone would not do, since nothing else would ever be found in that command.
 */
export function isInstanceOf(
  { symptoms: [symptom], after, forms = [] }: ShellSignature,
  witness: ShellWitness,
): boolean {
  const { run, difference } = witness;
  if (symptom.kind === "message") return keyOf(symptom) === keyOf(symptomOf(difference));
  const isRedirected = symptom.kind === "output" && difference.kind === "files";
  if ((symptom.kind !== difference.kind && !isRedirected) || !forms.includes(hashOfForm(difference))) return false;
  const traits = run.case.steps
    .slice(0, difference.index + 1)
    .map((step) => traitsOf({ lines: allLines(step).flatMap(withInnerLines) }));
  return traits.at(-1)!.includes(symptom.command) && after.every((trait) => traits.flat().includes(trait));
}

export function hashOfForm(difference: Difference): string {
  return sha256(("form" in difference && difference.form) || "").slice(0, HASH_DIGITS);
}

/** Names the commands of a step, alone and with each switch and kind of operand, and its redirections. */
export function traitsOf(step: ShellStep): string[] {
  return allLines(step).flatMap((line) => {
    const command = commandOf(line);
    const parts = line.toUpperCase().match(/\/[\w?]|[+*%]|\bNOT\b|\bEXIST\b|\bERRORLEVEL\b|\$\w/g) ?? [];
    return [command, ...parts.map((part) => `${command} ${part}`), ...(line.match(/>>|[<>|]/g) ?? [])];
  });
}

/** A fault of redirection shows with every command, and so does one of the prompt, of line ends or of starting programs. */
export function familiesOf({ kind, command = "" }: Symptom, after: string[] = []): Family[] {
  if (kind === "prompt" || kind === "newline") return [{ trait: { kind }, most: MOST_IN_FAMILY }];
  if (kind === "missing" && command in TOOLS) return [{ trait: { kind }, most: 1 }];
  return after
    .filter((trait) => PLUMBING.test(trait))
    .map((trait) => ({ trait: { kind, trait }, most: MOST_IN_FAMILY }));
}

/** What a line has done goes before its exit code, and that before what it prints. A message is a matter of its own. */
export function deedBeside({ run, difference }: ShellWitness): ShellWitness | undefined {
  if (difference.kind !== "output" && difference.kind !== "exit") return undefined;
  const beside = run.differences.filter(({ index, kind }) => index === difference.index && kind !== "message");
  const deed = beside.find(({ isLeft }) => isLeft) ?? beside.find(({ kind }) => kind === "exit");
  return deed && deed.kind !== difference.kind ? { run, difference: deed } : undefined;
}

export function formatSymptom(symptom: Symptom): string {
  return symptom.kind === "message" ? `the message "${symptom.reference}"` : `${symptom.command} ${symptom.kind}`;
}

export function commentOf(question: string, witness: ShellWitness): string {
  const { kind, index } = witness.difference;
  const alike = witness.run.differences.filter((each) => each.kind === kind && each.index === index);
  const forms = kind === "message" ? undefined : [...new Set(alike.map(hashOfForm))];
  return `${question}${MARK}${keyOf({ ...signatureOf(witness), forms })}`;
}

/** `source` is the text of a case's file. It gives nothing for one that the fuzzer has not written. */
export function readSignature(source: string): ShellSignature | undefined {
  try {
    const { comment } = JSON.parse(source) as { comment: string };
    const signature = JSON.parse(comment.split(MARK).at(-1)!) as ShellSignature;
    return signature.symptoms.length > 0 && Array.isArray(signature.after) ? signature : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the line runs no other command than its own. */
function isTyped({ case: { steps } }: ShellRun, { index, line }: Difference): boolean {
  return !steps[index]!.batches && !line.includes("|") && !/^(IF|FOR|CALL|COMMAND|VIA)$/.test(commandOf(line));
}
