import { stamp, type Member } from "./member.js";

/** Offsets in a file control block. AH=17h has a second drive and name at `newName`. */
// prettier-ignore
export const FCB = {
  name: 1, block: 0x0c, recordSize: 0x0e, size: 0x10, newName: 0x10, date: 0x14, time: 0x16, record: 0x20, random: 0x21,
  bytes: 0x25,
} as const;
export const EXTENDED_FCB = { mark: 0xff, bytes: 7 } as const;

/** The offset of the ordinary FCB in one that starts with this byte. */
export function fcbStart(firstByte: unknown): number {
  return firstByte === EXTENDED_FCB.mark ? EXTENDED_FCB.bytes : 0;
}

const FCB_NAME: Member[] = [
  { name: "drive", offset: 0, bytes: 1 },
  { name: "name", offset: FCB.name, bytes: 11, kind: "text" },
];

export const PARSED_FCB: Member[] = [...FCB_NAME, { name: "block_and_record_size", offset: FCB.block, bytes: 4 }];

export const RANDOM_RECORD: Member = { name: "random_record", offset: FCB.random, bytes: 4, steers: true };

export const OPEN_FCB: Member[] = [
  ...FCB_NAME,
  { name: "block", offset: FCB.block, bytes: 2, steers: true },
  { name: "record_size", offset: FCB.recordSize, bytes: 2, steers: true },
  { name: "size", offset: FCB.size, bytes: 4, steers: true },
  ...stamp(FCB.date, FCB.time),
  { name: "record", offset: FCB.record, bytes: 1, steers: true },
  RANDOM_RECORD,
];

/** What AH=11h and AH=12h leave in the DTA: a drive, and a directory entry. */
export const FOUND_BY_FCB: Member[] = [
  ...FCB_NAME,
  { name: "attributes", offset: 0x0c, bytes: 1 },
  ...stamp(0x19, 0x17),
  { name: "size", offset: 0x1d, bytes: 4 },
];

export const FCB_EXTENSION: Member[] = [
  { name: "extension_mark", offset: 0, bytes: 1 },
  { name: "search_attributes", offset: 6, bytes: 1 },
];
