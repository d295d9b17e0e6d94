import type { Random } from "../../../core/random.js";

export const BAD_HANDLES = [18, 19, 20, 21, 99, 0xff, 0x100, 0x105, 0x7fff, 0x8005, 0xffff];
/** The sizes of a record, a byte's range, a sector, a floppy's cluster, a hard disk's, and two of those. */
const BOUNDARIES = [128, 256, 512, 512, 1024, 2048, 2048, 4096];
const ATTRIBUTE_BITS = [1, 2, 4, 0x20];

/** A number of bytes: small, or at a boundary, or next to one. */
export function size(random: Random): number {
  return random.weighted([
    [4, 0],
    [4, 1],
    [12, random.between(2, 40)],
    [3, random.between(41, 3000)],
    [14, near(random, random.pick(BOUNDARIES))],
    [1, near(random, random.pick([1536, 8192, 16384, 32768]))],
  ]);
}

export function near(random: Random, value: number): number {
  return value + random.pick([-1, 0, 0, 1]);
}

export function attributes(random: Random): number {
  return random.weighted([
    [8, 0],
    [10, random.pick(ATTRIBUTE_BITS)],
    [5, ATTRIBUTE_BITS.reduce((bits, bit) => bits | (random.percent(50) ? bit : 0), 0)],
    [3, random.pick([8, 0x10, 0x40, 0x80, 0x100, 0x12, 0x18, 0x28, 0x30, 0xff])],
  ]);
}

/** Access in bits 0 to 2, sharing in 4 to 6, and in 7 that a child does not inherit it. */
export function openMode(random: Random): number {
  const access = random.percent(92) ? random.pick([0, 1, 2, 2]) : random.between(3, 15);
  const sharing = random.percent(75) ? 0 : random.pick([1, 2, 3, 4, 4, 5, 6, 7]);
  return access | (sharing << 4) | (random.percent(15) ? 0x80 : 0);
}

/** 0 is the current drive, and 1 is A:. */
export function drive(random: Random): number {
  return random.pick([0, 0, 0, 3, 3, 3, 1, 2, 4, 5, 6, 17, 25, 27, 0xff]);
}

/** A date and time as a directory entry has them, most of which are possible. */
export function stamp(random: Random): { date: number; time: number } {
  if (random.percent(15))
    return { date: random.pick([0, 0xffff, 0x21, 0x1fa0]), time: random.pick([0, 0xffff, 0xc000, 0x1f]) };
  const year = random.pick([0, 5, 19, 20, 21, 63, 64, 119, 127]);
  return {
    date: (year << 9) | (random.between(1, 12) << 5) | random.between(1, 31),
    time: (random.below(24) << 11) | (random.below(60) << 5) | random.below(30),
  };
}
