import { isDeepStrictEqual } from "node:util";
import type { Pair } from "../calls/compare.js";
import type { Answer } from "../contract/answer.js";
import { collectedName, type EffectDifference } from "../contract/effects.js";
import { TABLE_NAMES, type Table, type TableName } from "../contract/inspection.js";
import type { Checkpoint, Screen, Step, Transcript } from "../contract/transcript.js";
import { compareEffects, newDamage } from "./effects.js";

export type StepEnd = Answer["steps"][number] & Partial<Step>;

/** An answer, with those other parts of a transcript that help to explain a difference. */
export type DetailedAnswer = Omit<Answer, "steps"> &
  Partial<
    Pick<
      Transcript,
      "elapsedMs" | "trace" | "calls" | "effects" | "drivesUsed" | "detail" | "screenshot" | "provenance"
    >
  > & {
    steps: StepEnd[];
  };

/** One way in which two answers differ, with what each side has. */
export type Difference =
  | { kind: "outcome"; values: Pair<Pick<DetailedAnswer, "outcome" | "detail">> }
  | { kind: "output"; values: Pair<Uint8Array> }
  | { kind: "step"; index: number; values: Pair<StepEnd | undefined> }
  | { kind: "file"; path: string; values: Pair<Uint8Array | undefined> }
  | { kind: "screen"; values: Pair<Screen | undefined> }
  | { kind: "checkpoint"; name: string; values: Pair<Checkpoint | undefined> }
  | { kind: "table"; name: TableName; values: Pair<Table | undefined> }
  | EffectDifference;

/** Every way in which two answers differ. There is none exactly if they agree. */
export function findDifferences(a: DetailedAnswer, b: DetailedAnswer): Difference[] {
  const both = <Value>(read: (answer: DetailedAnswer) => Value): Pair<Value> => [read(a), read(b)];
  const differences: Difference[] = [];
  if (a.outcome !== b.outcome)
    differences.push({ kind: "outcome", values: both(({ outcome, detail }) => ({ outcome, detail })) });
  for (const name of new Set(both(({ checkpoints = [] }) => checkpoints.map((each) => each.name)).flat())) {
    const values = both(({ checkpoints }) => checkpoints?.find((each) => each.name === name));
    if (!isDeepStrictEqual(...values)) differences.push({ kind: "checkpoint", name, values });
  }
  if (a.outputBase64 !== b.outputBase64)
    differences.push({ kind: "output", values: both(({ outputBase64 }) => Buffer.from(outputBase64, "base64")) });
  const effects = compareEffects(a, b);
  differences.push(...stepDifferences(a.steps, b.steps), ...effects.filter(({ kind }) => kind === "damage"));
  for (const path of Object.keys({ ...a.files, ...b.files }).sort()) {
    if (a.files[path]?.base64 === b.files[path]?.base64) continue;
    differences.push({
      kind: "file",
      path,
      values: both(({ files }) => files[path] && Buffer.from(files[path].base64, "base64")),
    });
  }
  if (!isDeepStrictEqual(a.screen, b.screen))
    differences.push({ kind: "screen", values: both(({ screen }) => screen) });
  for (const name of TABLE_NAMES) {
    const values = both(({ inspect }) => inspect?.[name]);
    if (!isDeepStrictEqual(...values)) differences.push({ kind: "table", name, values });
  }
  // A file that was collected has been shown already.
  const collected = new Set(differences.flatMap((each) => (each.kind === "file" ? each.path : [])));
  const isShown = (each: EffectDifference): boolean => {
    const file = each.kind === "file-effect" && (each.reference ?? each.candidate);
    return file ? collected.has(collectedName(file)) : false;
  };
  return [...differences, ...effects.filter((each) => each.kind !== "damage" && !isShown(each))];
}

/** The same where neither side is the judge, so that the damage of the first counts too. */
export function findMutualDifferences(a: DetailedAnswer, b: DetailedAnswer): Difference[] {
  const ofFirst = a.effects && b.effects ? newDamage(b.effects, a.effects) : [];
  return [
    ...ofFirst.map((damage) => ({ kind: "damage", damage, isReferences: true }) as const),
    ...findDifferences(a, b),
  ];
}

/** Whether a run that audits after each DOS call could name the call that made this difference. */
export function hasOwnCause(difference: Difference): boolean {
  return difference.kind === "damage" || (difference.kind === "file-effect" && difference.candidate !== undefined);
}

export function agree(a: DetailedAnswer, b: DetailedAnswer): boolean {
  return findDifferences(a, b).length === 0;
}

/** The offset of the first byte in which two buffers differ, or at which the shorter ends. */
export function firstDifferentByte([a, b]: Pair<Uint8Array>): number {
  let offset = 0;
  while (offset < a.length && a[offset] === b[offset]) offset++;
  return offset;
}

function* stepDifferences(a: StepEnd[], b: StepEnd[]): Iterable<Difference> {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const [left, right] = [a[index], b[index]];
    if (left && right && left.exitCode === right.exitCode && left.termination === right.termination) continue;
    yield { kind: "step", index, values: [left, right] };
    // Neither ran any further step that the other did.
    if (!left || !right) return;
  }
}
