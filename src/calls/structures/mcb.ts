import type { Member } from "./member.js";

/** Offsets in a memory control block, which lies in the paragraph before its memory. */
export const MCB = { owner: 1, paragraphs: 3, name: 8, bytes: 16 } as const;
export const MCB_MARK = { more: 0x4d, last: 0x5a } as const;

export const MCB_OWNER: Member = { name: "owner", offset: MCB.owner, bytes: 2, kind: "segment" };

export const MCB_MEMBERS: Member[] = [
  { name: "header_mark", offset: 0, bytes: 1 },
  MCB_OWNER,
  { name: "paragraphs", offset: MCB.paragraphs, bytes: 2, steers: true },
];
