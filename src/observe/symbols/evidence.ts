import { mayBranch } from "../../contract/marks.js";
import type { GuestMemory } from "../../machine/memory.js";
import { linear } from "../../machine/registers.js";
import type { Section } from "./section.js";
import type { CodeRun } from "./table.js";

/** Offsets, from the first up to the second. */
export type Range = [start: number, end: number];

export const VECTORS = 256;
/**
 * A stretch of a section is in memory if `score` more of its bytes are the same than differ. It ends where `drop` more
 * differ than are the same: fewer are variables, patches, and addresses that a linker or a loader fills in.
 */
const STRETCH = { score: 20, drop: 16 };
/** A section with so large a share of its bytes in memory is there from its start, even if it is too short for a stretch. */
const WHOLE_SHARE = 0.7;
const NEAR = { call: 0xe8, jump: 0xe9, bytes: 3 };
const SHORT = { jump: 0xeb, bytes: 2 };
const DRIVER_ENTRIES = [6, 8];

export interface Match {
  /** The parts that are there. */
  ranges: Range[];
  /** Zeros and fillings are everywhere, and are not counted. */
  compared: number;
  same: number;
}

/** Compares known bytes with `image`, a segment of memory. */
export function matchBytes(runs: Pick<CodeRun, "offset" | "bytes">[], image: Buffer, [start, end]: Range): Match {
  const ranges: Range[] = [];
  let [compared, same, score, peak, first, last, skipped] = [0, 0, 0, 0, start, start, 0];
  const close = (next: number): void => {
    if (peak >= STRETCH.score) ranges.push([first, last]);
    [score, peak, first] = [0, 0, next];
  };
  for (const { offset, bytes } of runs) {
    for (let index = 0; index < bytes.length; index++) {
      if (bytes[index] === 0 || bytes[index] === bytes[index - 1]) continue;
      const at = offset + index;
      compared++;
      if (image[at] === bytes[index]) {
        same++;
        peak = Math.max(peak, ++score);
        continue;
      }
      if (score === peak) last = at;
      if (--score > Math.max(0, peak - STRETCH.drop)) continue;
      close(at + 1);
      if (ranges.length === 0) skipped++;
    }
  }
  if (score === peak) last = end;
  close(end);
  if (compared === 0 || same < WHOLE_SHARE * compared) return { ranges, compared, same };
  if (ranges.length === 0) return { ranges: [[start, end]], compared, same };
  if (skipped < STRETCH.drop) ranges[0]![0] = start;
  return { ranges, compared, same };
}

export interface Leads {
  /** The offsets in the section that control is sent to, and those of them that have a symbol. */
  targets: number;
  hits: number;
  /** How likely so many hits are in unrelated code, at most. */
  chance: number;
  /** Whether a device header there names two of its symbols. */
  isDriver: boolean;
}

/** Whether the vectors that point into a segment, and its near calls and jumps, lead to the symbols of a section. */
export function leadsToSymbols(section: Section, image: Buffer, memory: GuestMemory, cs: number): Leads {
  const { start, end, symbolOffsets, isData } = section;
  const all = new Set<number>();
  for (let at = start; at < end && !isData; at++) {
    if (image[at] === NEAR.call || image[at] === NEAR.jump)
      all.add((at + NEAR.bytes + image.readInt16LE(at + 1)) & 0xffff);
  }
  for (const offset of vectorsInto(memory, cs)) all.add(offset);
  const targets = [...all].filter((target) => target >= start && target < end);
  const hits = targets.filter((target) => symbolOffsets.has(target)).length;
  let chance = 1;
  for (let hit = 0; hit < hits; hit++)
    chance *= ((targets.length - hit) / (hit + 1)) * (symbolOffsets.size / (end - start));
  const entries = new Set(DRIVER_ENTRIES.map((field) => memory.word(linear(cs, field))));
  const isDriver = !isData && entries.size > 1 && [...entries].every((entry) => entry > 0 && symbolOffsets.has(entry));
  return { targets: targets.length, hits, chance, isDriver };
}

/**
 * The share of a section's symbols that its bytes or a vector name: as the target of any jump or call, or as a word. One at
 * its very start tells nothing, so a section with no other has them all.
 */
export function shareOfSymbolsUsed(section: Section, image: Buffer, memory: GuestMemory, cs: number): number {
  const { start, end, symbolOffsets } = section;
  const named = new Set(vectorsInto(memory, cs));
  for (let at = start; at < end; at++) {
    const opcode = image[at]!;
    named.add(image.readUInt16LE(at));
    if (opcode === NEAR.call || opcode === NEAR.jump) named.add((at + NEAR.bytes + image.readInt16LE(at + 1)) & 0xffff);
    else if (opcode === SHORT.jump || mayBranch(opcode)) named.add(at + SHORT.bytes + image.readInt8(at + 1));
  }
  const telling = [...symbolOffsets].filter((offset) => offset > start && offset < end);
  return telling.length === 0 ? 1 : telling.filter((offset) => named.has(offset)).length / telling.length;
}

/** The offsets of the vectors that have this segment. */
function vectorsInto(memory: GuestMemory, cs: number): number[] {
  const offsets = [];
  for (let slot = 0; slot < 4 * VECTORS; slot += 4) {
    if (memory.word(slot + 2) === cs && memory.pointer(slot) > 0) offsets.push(memory.word(slot));
  }
  return offsets;
}
