import { SECTOR_BYTES } from "../contract/block.js";
import type { CallRecord } from "../contract/call.js";
import { linear } from "../machine/registers.js";
import { bytesOf } from "./record.js";
import { registerOf } from "./registers.js";
import { PACKET_FOLLOWS } from "./table/index.js";

export const ABSOLUTE = { read: 0x25, write: 0x26 };
/** The place of an absolute read's buffer, wherever its registers or its packet say that is. */
export const SECTORS = "sectors";

const PACKET = { sector: 0, count: 4, offset: 6, segment: 8 };
const SEGMENT_BYTES = 0x10000;

export interface SectorTransfer {
  /** From 0 for A:. */
  drive: number;
  /** In bytes, from the start of the volume. */
  offset: number;
  bytes: number;
  /** The buffer's linear address. */
  address: number;
}

export function isAbsolute({ interrupt }: CallRecord): boolean {
  return interrupt === ABSOLUTE.read || interrupt === ABSOLUTE.write;
}

/** What a call of INT 25h or 26h asks for, in either of its forms. */
export function transferOf({ before, buffersBefore }: CallRecord): SectorTransfer {
  const { bx = 0, cx = 0, dx = 0, ds = 0 } = before;
  const packet = bytesOf(buffersBefore["DS:BX"]);
  const word = (offset: number): number => packet.readUInt16LE(offset);
  const [sector, count, address] =
    cx === PACKET_FOLLOWS
      ? [packet.readUInt32LE(PACKET.sector), word(PACKET.count), linear(word(PACKET.segment), word(PACKET.offset))]
      : [dx, cx, linear(ds, bx)];
  const bytes = Math.min(count * SECTOR_BYTES, SEGMENT_BYTES);
  return { drive: registerOf(before, "AL"), offset: sector * SECTOR_BYTES, bytes, address };
}
