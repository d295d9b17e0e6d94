import { registerOf } from "../../../calls/registers.js";
import { MCB } from "../../../calls/structures/mcb.js";
import { PSP } from "../../../calls/structures/psp.js";
import { DOS } from "../../../calls/table/index.js";
import * as visible from "../../../calls/visible-tables.js";
import type { CallRecord } from "../../../contract/call.js";
import type { Machine } from "../../../machine/machine.js";
import type { GuestMemory } from "../../../machine/memory.js";
import { linear } from "../../../machine/registers.js";
import { cdsLayout } from "../../inspect/cds.js";
import { readListOfLists } from "../../inspect/list-of-lists.js";
import { addressOf } from "../../inspect/memory-image.js";

/** A field of a table, in the guest's memory. */
export interface PlacedField {
  name: string;
  /** In hex, or `SOME_ADDRESS`. */
  value: string;
  write(bytes: Buffer): void;
}

export const EXEC = 0x4b00;
const GET_LIST_OF_LISTS = 0x52;
const GET_DPB = [0x1f, 0x32];
const CDS_BYTES = { dos3: 0x51, drDos: 0x51, dos4: 0x58 };
const DRIVE_C = 2;
const MAX_ENVIRONMENT_BYTES = 0x8000;
/** The count of strings that follows the variables. */
const COUNT_BYTES = 2;

/** What a program finds at its first instruction. */
export function fieldsAtStart({ memory, registers }: Machine, psp: number): PlacedField[] {
  const ax = Buffer.of(registers.ax & 0xff, registers.ax >> 8).toString("hex");
  return [
    { name: visible.START_AX, value: ax, write: (bytes) => registers.set({ ax: bytes.readUInt16LE() }) },
    ...environmentOf(memory, psp),
    ...fieldsOf(memory, "PSP", linear(psp, 0)),
    ...fieldsOf(memory, "MCB", linear(psp - 1, 0)),
  ];
}

/** What a call that has returned leads to, beyond the buffers that it fills. */
export function fieldsAfter({ memory }: Machine, { interrupt, before, after = {} }: CallRecord): PlacedField[] {
  const fn = interrupt === DOS ? registerOf(before, "AH") : 0;
  if (GET_DPB.includes(fn) && registerOf(after, "AL") === 0)
    return fieldsOf(memory, "DPB", linear(after.ds ?? 0, after.bx ?? 0));
  if (fn !== GET_LIST_OF_LISTS) return [];
  const at = { segment: after.es ?? 0, offset: after.bx ?? 0 };
  const lists = readListOfLists(memory, at);
  const layout = cdsLayout(memory, lists);
  const cds = layout && lists.cds && addressOf(lists.cds.at) + DRIVE_C * CDS_BYTES[layout];
  return [
    ...fieldsOf(memory, "list of lists", addressOf(at)),
    ...fieldsOf(memory, "first SFT", addressOf(lists.firstSft)),
    ...fieldsOf(memory, "first DPB", addressOf(lists.firstDpb)),
    ...(cds ? fieldsOf(memory, "CDS of C:", cds) : []),
  ];
}

function fieldsOf(memory: GuestMemory, table: visible.VisibleTable, start: number): PlacedField[] {
  return (visible.VISIBLE_TABLES[table] as visible.VisibleField[]).map((field) => {
    const [, offset, length, kind] = field;
    return {
      name: visible.fieldName(table, field),
      value: valueOf(memory.read(start + offset, length), kind),
      write: (bytes) => memory.write(start + offset, bytes),
    };
  });
}

function valueOf(bytes: Buffer, kind: visible.VisibleField[3]): string {
  if (kind === "address" && bytes.some(Boolean) && bytes.readUInt16LE() !== 0xffff) return visible.SOME_ADDRESS;
  // The count of a tail leaves out itself and the CR. Text ends at a zero, but an FCB starts with one.
  const end = kind === "counted" ? bytes.readUInt8() + 2 : kind === "text" ? bytes.indexOf(0, 1) + 1 : 0;
  return bytes.subarray(0, end || bytes.length).toString("hex");
}

/** The variables and what follows them. Either is written only if both then fit in the block. */
function environmentOf(memory: GuestMemory, psp: number): PlacedField[] {
  const segment = memory.word(linear(psp, PSP.environment));
  if (segment === 0) return [];
  const room = Math.min(16 * memory.word(linear(segment - 1, MCB.paragraphs)), MAX_ENVIRONMENT_BYTES);
  const read = (): Buffer[] => {
    const block = memory.read(linear(segment, 0), room);
    const end = block.indexOf("\0\0") + 2;
    return [block.subarray(0, end), block.subarray(end, block.indexOf(0, end + COUNT_BYTES) + 1)];
  };
  return [visible.VARIABLES, visible.PROGRAM_PATH].map((name, part) => ({
    name,
    value: read()[part]!.toString("hex"),
    write(bytes) {
      const block = Buffer.concat(read().with(part, bytes));
      if (block.length <= room) memory.write(linear(segment, 0), block);
    },
  }));
}
