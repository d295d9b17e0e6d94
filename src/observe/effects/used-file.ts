import type { Range } from "../../contract/effects.js";

/** Of each kind. Any further bytes count as specified. */
const MAX_RANGES = 256;

/** What a run's calls have done to the files of one name. */
export class UsedFile {
  name: string;
  isWritten = false;
  /** The date and time that AH=57h gave it, as an entry has them, unless it has been written since. */
  stamp: number | undefined;
  /** Whether the run made it or emptied it. If not, its first size is known only from the disk. */
  #isNew = false;
  /** Where the furthest write ended. */
  #end = 0;
  /** What writes have skipped. */
  #gaps: Range[] = [];
  /** What they took from memory that nothing had set. */
  #leftovers: Range[] = [];

  constructor(name: string) {
    this.name = name;
  }

  empty(): void {
    this.#isNew = true;
    this.write({ start: 0, end: 0 }, true, []);
  }

  /** `setsSize` makes the file end there, as a write of no bytes does. `leftovers` count from the write's start. */
  write({ start, end }: Range, setsSize: boolean, leftovers: Range[]): void {
    this.isWritten = true;
    this.stamp = undefined;
    if (start === end && !setsSize) return;
    const covered = { start, end: setsSize ? Infinity : end };
    this.#gaps = joined(without(this.#gaps, covered), [{ start: this.#end, end: start }]);
    const added = leftovers.map((range) => ({ start: start + range.start, end: start + range.end }));
    this.#leftovers = joined(without(this.#leftovers, covered), added);
    this.#end = setsSize ? end : Math.max(this.#end, end);
  }

  unspecified(sizeBefore: number): Range[] {
    return [...without(this.#gaps, { start: 0, end: this.#isNew ? 0 : sizeBefore }), ...this.#leftovers];
  }
}

function without(ranges: Range[], cut: Range): Range[] {
  return ranges
    .flatMap(({ start, end }) => [
      { start, end: Math.min(end, cut.start) },
      { start: Math.max(start, cut.end), end },
    ])
    .filter(({ start, end }) => start < end);
}

function joined(ranges: Range[], added: Range[]): Range[] {
  for (const range of added) {
    const last = ranges.at(-1);
    if (range.start >= range.end) continue;
    if (last?.end === range.start) last.end = range.end;
    else if (ranges.length < MAX_RANGES) ranges.push(range);
  }
  return ranges;
}
