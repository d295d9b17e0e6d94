/** A part of a structure in memory. Those that hold an address, a cluster or a kernel's own state are not declared. */
export interface Member {
  name: string;
  offset: number;
  bytes: number;
  /** A time names the offset of its date. The default is a number. */
  kind?: "text" | "asciiz" | "date" | "segment" | { timeOfDateAt: number };
  /** The bits of a byte or a word that count. */
  mask?: number;
  /** It means nothing while the byte at this offset is 0. */
  onlyIfSet?: number;
  /** Whether later calls on the structure go by it. */
  steers?: boolean;
  /** Whether it depends on the size of the disk. */
  isGeometry?: boolean;
}

export function sizeOf(members: Member[]): number {
  return Math.max(0, ...members.map(({ offset, bytes }) => offset + bytes));
}

export function shifted(members: Member[], by: number): Member[] {
  return members.map(({ offset, kind, ...rest }) => ({
    ...rest,
    offset: offset + by,
    kind: typeof kind === "object" ? { timeOfDateAt: kind.timeOfDateAt + by } : kind,
  }));
}

export function text(name: string, bytes: number, kind: "text" | "asciiz" = "text"): Member[] {
  return [{ name, offset: 0, bytes, kind }];
}

export function stamp(date: number, time: number): Member[] {
  return [
    { name: "date", offset: date, bytes: 2, kind: "date" },
    { name: "time", offset: time, bytes: 2, kind: { timeOfDateAt: date } },
  ];
}

/** As a directory entry has it. */
export function packDate(year: number, month: number, day: number): number {
  return (((year - 1980) << 9) | (month << 5) | day) & 0xffff;
}
