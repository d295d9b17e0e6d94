import { SECTOR_BYTES } from "../../contract/block.js";
import { attempt } from "../../support/attempt.js";
import { damaged, readRange, oversized, type Container } from "./container.js";
import { orderSectors, type TrackSector, type TrackDisk } from "./tracks.js";

/** A sector in the older form, or with short keys in the newer. The oldest files have `bytes`, not `data`. */
type Entry = Partial<Record<"sector" | "length" | "data" | "bytes" | "pattern" | "s" | "l" | "d", unknown>>;

const MAX_MIB = 128;
/** Each takes up to a hundred bytes once parsed, and running out of memory there ends the process, not the thread. */
export const MAX_PARTS = 4_000_000;
const [LIST, OBJECT, KEY, HEX] = Buffer.from("[{:x");
const LOWER_CASE = 0x20;
const MAX_SECTOR_ID = 255;

/** PCjs keeps a disk as JSON: a list of cylinders, of heads, of sectors. */
export function readPcjs(container: Container): TrackDisk {
  const { size } = container.source;
  if (size > MAX_MIB * 1024 * 1024) throw oversized(container, `is over ${MAX_MIB} MiB, the limit for PCjs JSON`);
  const file = readRange(container, 0, size);
  if (countParts(file) > MAX_PARTS) {
    throw oversized(
      container,
      `has over ${MAX_PARTS} lists, objects, keys and hexadecimal numbers, the limit for PCjs JSON`,
    );
  }
  const text = file.toString().trimStart();
  const document: unknown = attempt(() => JSON.parse(text.startsWith("{") ? text : toStrictJson(text)));
  if (!document) throw damaged(container, "its JSON does not parse");
  const list = (value: unknown): unknown[] => {
    if (Array.isArray(value)) return value;
    throw damaged(container, "its JSON is not a list of cylinders, heads and sectors");
  };
  const cylinders = Array.isArray(document) ? document : list((document as { diskData?: unknown }).diskData);
  const sectors = cylinders.flatMap((heads, cylinder) =>
    list(heads).flatMap((track, head) =>
      list(track).flatMap((entry) => (entry ? [{ cylinder, head, ...toSector(container, entry) }] : [])),
    ),
  );
  return orderSectors(container, sectors);
}

function countParts(file: Buffer): number {
  let parts = 0;
  for (let at = 0; at < file.length; at++) {
    const byte = file[at]!;
    if (byte === LIST || byte === OBJECT || byte === KEY || (byte | LOWER_CASE) === HEX) parts++;
  }
  return parts;
}

/** Older files may be JavaScript: comments, bare keys, hexadecimal numbers, a last comma. Their values are all numbers. */
function toStrictJson(text: string): string {
  return text
    .replace(/\/\/.*/g, "")
    .replace(/\b([a-z]+):/gi, '"$1":')
    .replace(/\b0x[0-9a-f]+/gi, (hex) => String(Number(hex)))
    .replace(/,(?=\s*[\]}])/g, "");
}

function toSector(container: Container, entry: Entry): Omit<TrackSector, "cylinder" | "head"> {
  const id = entry.s ?? entry.sector;
  const length = entry.l ?? entry.length ?? SECTOR_BYTES;
  const values = entry.d ?? entry.data ?? entry.bytes ?? [];
  const width = entry.bytes ? 1 : 4;
  // The newer form has no pattern: its last word repeats.
  const filler = entry.pattern ?? (Array.isArray(entry.d) ? entry.d.at(-1) : undefined) ?? 0;
  const isData = Array.isArray(values) && values.every(isInteger) && isInteger(filler);
  if (!isData || !isInteger(id) || id > MAX_SECTOR_ID || !isInteger(length) || values.length * width > length) {
    throw damaged(container, "one of its sectors is malformed");
  }
  const read = (): Buffer => {
    const bytes = Buffer.alloc(length);
    for (let index = 0; index < length / width; index++) {
      if (width === 1) bytes[index] = values[index] ?? filler;
      else bytes.writeInt32LE((values[index] ?? filler) | 0, index * width);
    }
    return bytes;
  };
  return { id, length, read };
}

function isInteger(value: unknown): value is number {
  return Number.isInteger(value);
}
