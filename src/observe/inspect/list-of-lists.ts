import { addressOf, advance, farAt, type Far, type Readable } from "./memory-image.js";

/** Where the tables start, from the structure that INT 21h AH=52h points to. */
export interface ListOfLists {
  firstBlock: number;
  firstDpb: Far;
  firstSft: Far;
  /** The rest moved between versions, and is missing where the layout is not known. */
  version?: "2" | "3.0" | "3.1";
  nul?: Far;
  cds?: { at: Far; count: number };
  bytes: Buffer;
}

const DEVICE_NAME = 0x0a;
/** The header of NUL lies inside the list. Where it is tells the layout, whatever version a kernel claims. */
const LAYOUTS = [
  { version: "3.1", nul: 0x22, cds: 0x16, drives: 0x21 },
  { version: "3.0", nul: 0x28, cds: 0x17, drives: 0x1b },
  { version: "2", nul: 0x17 },
] as const;

export function readListOfLists(memory: Readable, at: Far): ListOfLists {
  const bytes = memory.read(addressOf(at), 0x40);
  const layout = LAYOUTS.find(({ nul }) => bytes.toString("latin1", nul + DEVICE_NAME).startsWith("NUL "));
  return {
    firstBlock: memory.read(addressOf(at) - 2, 2).readUInt16LE(),
    firstDpb: farAt(bytes, 0),
    firstSft: farAt(bytes, 4),
    ...(layout && { version: layout.version, nul: advance(at, layout.nul) }),
    ...(layout && "cds" in layout && { cds: { at: farAt(bytes, layout.cds), count: bytes.readUInt8(layout.drives) } }),
    bytes,
  };
}
