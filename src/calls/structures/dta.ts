import { stamp, type Member } from "./member.js";

export const FOUND_NAME: Member = { name: "name", offset: 0x1e, bytes: 13, kind: "asciiz" };

/** What AH=4Eh and AH=4Fh leave in the disk transfer area. */
export const FOUND: Member[] = [
  FOUND_NAME,
  { name: "attributes", offset: 0x15, bytes: 1 },
  ...stamp(0x18, 0x16),
  { name: "size", offset: 0x1a, bytes: 4 },
];
