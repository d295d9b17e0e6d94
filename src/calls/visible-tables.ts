import { MCB } from "./structures/mcb.js";
import { PSP } from "./structures/psp.js";

/** A field that programs read for themselves. Of an address, only whether it is 0 or -1 is the same on every DOS. */
export type VisibleField = [name: string, offset: number, bytes: number, kind?: "text" | "address" | "counted"];

/** The offsets follow Ralf Brown's Interrupt List, release 61. */
// prettier-ignore
export const VISIBLE_TABLES = {
  PSP: [
    ["INT 20h", 0, 2], ["top of memory", PSP.memoryTop, 2], ["size for CP/M", PSP.call5 + 1, 2],
    ["parent", PSP.parent, 2, "address"], ["standard handles", PSP.handles, 5],
    ["environment", PSP.environment, 2, "address"], ["handle count", PSP.handleCount, 2],
    ["handle table", PSP.handleTable, 4, "address"], ["dispatcher", PSP.dosCall, 3],
    ["first FCB", PSP.fcbs[0], 12, "text"], ["second FCB", PSP.fcbs[1], 12, "text"],
    ["command tail", PSP.tail, 128, "counted"],
  ],
  MCB: [["owner", MCB.owner, 2, "address"], ["name", MCB.name, 8, "text"]],
  "list of lists": [
    ["first MCB", -2, 2, "address"], ["first DPB", 0, 4, "address"], ["first SFT", 4, 4, "address"],
    ["CLOCK$ device", 8, 4, "address"], ["CON device", 0x0c, 4, "address"], ["largest sector", 0x10, 2],
    ["CDS", 0x16, 4, "address"], ["block devices", 0x20, 1], ["last drive", 0x21, 1],
    ["next device", 0x22, 4, "address"], ["attributes of NUL", 0x26, 2], ["name of NUL", 0x2c, 8, "text"],
    ["joined drives", 0x34, 1], ["buffers", 0x3f, 2], ["boot drive", 0x43, 1], ["extended memory", 0x45, 2],
  ],
  "first SFT": [
    ["next block", 0, 4, "address"], ["entries", 4, 2], ["device info of entry 0", 0x0b, 2],
    ["name of entry 0", 0x26, 11, "text"],
  ],
  // DOS 4 widened the size of a FAT, which moved all that follows it by a byte. The fields before it are a call's results.
  DPB: [["size of a FAT", 0x0f, 1], ["first root sector of DOS 3", 0x10, 2], ["media byte of DOS 3", 0x16, 1], ["media byte of DOS 4", 0x17, 1]],
  "first DPB": [["drive", 0, 1], ["unit", 1, 1]],
  "CDS of C:": [["path", 0, 0x43, "text"], ["flags", 0x43, 2], ["root length", 0x4f, 2]],
} satisfies Record<string, VisibleField[]>;

export type VisibleTable = keyof typeof VISIBLE_TABLES;

/** The fields that have no fixed place. */
export const VARIABLES = "variables in the environment";
export const PROGRAM_PATH = "program path in the environment";
export const START_AX = "AX at the start";

/** The value of an address that is neither 0 nor -1. It cannot be given to another DOS. */
export const SOME_ADDRESS = "an address";

export function fieldName(table: VisibleTable, [name]: VisibleField): string {
  return `${name} in the ${table}`;
}

export function findVisibleField(name: string): { table: VisibleTable; field: VisibleField } | undefined {
  for (const [table, fields] of Object.entries(VISIBLE_TABLES) as [VisibleTable, VisibleField[]][]) {
    const field = fields.find((each) => fieldName(table, each) === name);
    if (field) return { table, field };
  }
  return undefined;
}
