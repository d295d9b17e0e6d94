import { refusal } from "../../contract/errors.js";
import { decodeCp437, encodeCp437 } from "../../support/text.js";
import { SLOT_BYTES } from "./layout.js";

export const ATTRIBUTE = { readOnly: 1, hidden: 2, system: 4, label: 8, directory: 0x10, archive: 0x20 } as const;
export const NAME_BYTES = 11;
export const DELETED = 0xe5;

const FIELD = { attributes: 0x0b, clusterHigh: 0x14, time: 0x16, date: 0x18, cluster: 0x1a, size: 0x1c } as const;
const LONG_NAME = 0x0f;
/** Stands for a first letter of E5h, which would mean "deleted". */
const ESCAPED_E5 = 0x05;
const STEM_BYTES = 8;
const FIRST_YEAR = 1980;

/** One directory entry. */
export interface Slot {
  name: string;
  attributes: number;
  /** 0 for an empty file. */
  cluster: number;
  size: number;
  /** `YYYY-MM-DDTHH:MM:SS`, field by field as stored, so not always a real date. */
  modified: string;
}

/** The file or folder in a slot; nothing for a deleted one, a label, a piece of a long name, `.` or `..`. */
export function decodeSlot(bytes: Buffer, isFat32: boolean): Slot | undefined {
  const attributes = bytes.readUInt8(FIELD.attributes);
  if (bytes[0] === DELETED || bytes[0] === ".".charCodeAt(0) || attributes & ATTRIBUTE.label) return undefined;
  // Outside FAT32, DR DOS keeps access rights where the high word would be.
  const high = isFat32 ? bytes.readUInt16LE(FIELD.clusterHigh) : 0;
  return {
    name: decodeName(bytes),
    attributes,
    cluster: high * 0x10000 + bytes.readUInt16LE(FIELD.cluster),
    size: attributes & ATTRIBUTE.directory ? 0 : bytes.readUInt32LE(FIELD.size),
    modified: decodeTime(bytes.readUInt16LE(FIELD.date), bytes.readUInt16LE(FIELD.time)),
  };
}

export function newSlot(name: string): Buffer {
  const bytes = Buffer.alloc(SLOT_BYTES);
  encodeName(name).copy(bytes);
  if (bytes[0] === DELETED) bytes[0] = ESCAPED_E5;
  return bytes;
}

/** Sets every field but the name. */
export function fillSlot(bytes: Buffer, slot: Omit<Slot, "name">, isFat32: boolean): Buffer {
  const [year = FIRST_YEAR, month = 1, day = 1, hour = 0, minute = 0, second = 0] = slot.modified
    .split(/\D/)
    .map(Number);
  bytes[FIELD.attributes] = slot.attributes;
  bytes.writeUInt16LE((hour << 11) | (minute << 5) | (second >> 1), FIELD.time);
  bytes.writeUInt16LE(((year - FIRST_YEAR) << 9) | (month << 5) | day, FIELD.date);
  bytes.writeUInt16LE(slot.cluster & 0xffff, FIELD.cluster);
  if (isFat32) bytes.writeUInt16LE(slot.cluster >>> 16, FIELD.clusterHigh);
  bytes.writeUInt32LE(slot.size, FIELD.size);
  return bytes;
}

export function isLongNamePiece(bytes: Buffer): boolean {
  return bytes[0] !== DELETED && bytes[FIELD.attributes] === LONG_NAME;
}

/** The eleven padded bytes by which directories and boot sectors name a file. */
export function encodeName(name: string): Buffer {
  const [stem = "", extension = "", ...rest] = name.startsWith(".") ? [name] : name.split(".");
  if (stem === "" || stem.length > STEM_BYTES || extension.length > NAME_BYTES - STEM_BYTES || rest.length > 0) {
    throw refusal(`"${name}" is not an 8.3 name. Give it one.`);
  }
  return encodeCp437(stem.padEnd(STEM_BYTES) + extension.padEnd(NAME_BYTES - STEM_BYTES), `The name "${name}"`);
}

/** A guest can put any bytes in a name: those that would change the meaning of a path become `_`. */
function decodeName(bytes: Buffer): string {
  const raw = Buffer.from(bytes.subarray(0, NAME_BYTES));
  if (raw[0] === ESCAPED_E5) raw[0] = DELETED;
  const text = decodeCp437(raw)
    .replace(/[^ -\uffff]|[./\\:]/g, "_")
    .replace(/[a-z]/g, (letter) => letter.toUpperCase());
  const stem = text.slice(0, STEM_BYTES).replace(/ +$/, "") || "_";
  const extension = text.slice(STEM_BYTES).replace(/ +$/, "");
  return extension ? `${stem}.${extension}` : stem;
}

function decodeTime(date: number, time: number): string {
  const two = (value: number): string => String(value).padStart(2, "0");
  const day = `${FIRST_YEAR + (date >> 9)}-${two((date >> 5) & 0x0f)}-${two(date & 0x1f)}`;
  return `${day}T${two(time >> 11)}:${two((time >> 5) & 0x3f)}:${two((time & 0x1f) * 2)}`;
}
