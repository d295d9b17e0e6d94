import type { DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { asBuffer } from "../../support/text.js";

/** A .COM must fit in one segment with its PSP and the stack's first word. */
export const MAX_COM_BYTES = 0xfefe;

const EXE_HEADER = { paragraphs: 0x08, ip: 0x14, cs: 0x16, bytes: 0x1c };

/** DOS goes by the first two bytes, not by the name. */
export function isExe(bytes: Uint8Array): boolean {
  return ["MZ", "ZM"].includes(asBuffer(bytes).toString("latin1", 0, 2));
}

/** Where in a program's file its first instruction is. */
export function entryOffset({ path, bytes }: DosFile): number {
  const file = asBuffer(bytes);
  let offset = 0;
  if (isExe(file)) {
    offset = Infinity;
    if (file.length >= EXE_HEADER.bytes) {
      const paragraphs = file.readUInt16LE(EXE_HEADER.paragraphs) + file.readInt16LE(EXE_HEADER.cs);
      offset = 16 * paragraphs + file.readUInt16LE(EXE_HEADER.ip);
    }
  }
  if (offset >= 0 && offset < file.length) return offset;
  throw new OracleError(
    "invalid-request",
    `${path} has no first instruction: it is empty or cut short. Build it again.`,
  );
}
