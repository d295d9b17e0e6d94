import type { Batch, Case } from "./batch.js";
import { FIELD, RECORD_BYTES } from "./layout.js";

export interface Difference {
  index: number;
  item: Case;
  text: string;
}

/** Clears, in both records, what is not to be compared. */
export type Excuse = (item: Case, ours: Buffer, theirs: Buffer) => void;

const MAX_WORDS = 6;
const hex = (value: number): string => value.toString(16).toUpperCase();

export function recordAt(records: Buffer, index: number): Buffer {
  return records.subarray(index * RECORD_BYTES, (index + 1) * RECORD_BYTES);
}

export function differencesOf(
  { cases }: Batch,
  ourRecords: Buffer,
  theirRecords: Buffer,
  excuse?: Excuse,
): Difference[] {
  return cases.flatMap((item, index) => {
    if (!item || recordAt(ourRecords, index).equals(recordAt(theirRecords, index))) return [];
    const [ours, theirs] = [Buffer.from(recordAt(ourRecords, index)), Buffer.from(recordAt(theirRecords, index))];
    const ending = `exception ${hex(ours[FIELD.VECTOR]!)}h against ${hex(theirs[FIELD.VECTOR]!)}h`;
    excuse?.(item, ours, theirs);
    const words: string[] = [];
    for (let at = 0; at < RECORD_BYTES; at += 4) {
      const [a, b] = [ours.readUInt32LE(at), theirs.readUInt32LE(at)];
      if (a !== b) words.push(`${nameOf(at)} ${hex(a)}/${hex(b)}`);
    }
    const text = `case ${index}, ${item.title}, ${ending}: ${words.slice(0, MAX_WORDS).join(", ")}`;
    return words.length > 0 ? [{ index, item, text }] : [];
  });
}

function nameOf(at: number): string {
  const [name, start] = Object.entries(FIELD).findLast(([, offset]) => offset <= at)!;
  return at === start ? name : `${name}+${hex(at - start)}`;
}
